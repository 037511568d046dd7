version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - depguard
    - errorlint
    - misspell
    - nolintlint
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # One rule for each layer of docs/architecture.md: only it and the folders above it may import it.
    depguard:
      rules:
        cli:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/internal/cli, desc: &upward imports run down the layers}]
        mcp:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/internal/mcp, desc: *upward}]
        easylink:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp,easylink}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/easylink, desc: *upward}]
        bench:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp,easylink,bench}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/bench, desc: *upward}]
        release:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp,easylink,bench,internal/release}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/internal/release, desc: *upward}]
        rank:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp,easylink,bench,internal/release,rank}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/rank, desc: *upward}]
        record:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp,easylink,bench,internal/release,rank,internal/record}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/internal/record, desc: *upward}]
        issues:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp,easylink,bench,internal/release,rank,internal/record,issues}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/issues, desc: *upward}]
        index:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp,easylink,bench,internal/release,rank,internal/record,issues,index}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/index, desc: *upward}]
        hooks:
          files: ["!${base-path}/{cmd,internal/tools,internal/cli,internal/mcp,easylink,bench,internal/release,rank,internal/record,issues,hooks}/**"]
          deny: [{pkg: github.com/git-easylink/git-easylink/hooks, desc: *upward}]
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    presets:
      - std-error-handling
