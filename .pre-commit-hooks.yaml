# For pre-commit.com. docs/hooks.md has the settings that use these.
- id: easylink-post-commit
  name: git easylink
  description: Update the index in the background after a commit.
  entry: git-easylink hook run post-commit
  language: golang
  stages: [post-commit]
  always_run: true
  pass_filenames: false

- id: easylink-post-merge
  name: git easylink
  description: Update the index in the background after a merge or a pull.
  entry: git-easylink hook run post-merge
  language: golang
  stages: [post-merge]
  always_run: true
  pass_filenames: false

- id: easylink-post-rewrite
  name: git easylink
  description: Update the index in the background after a rebase.
  entry: git-easylink hook run post-rewrite
  language: golang
  stages: [post-rewrite]
  always_run: true
  pass_filenames: false

- id: easylink-prepare-commit-msg
  name: git easylink
  description: Offer the open issues that fit, as comments in the editor.
  entry: git-easylink hook run prepare-commit-msg
  language: golang
  stages: [prepare-commit-msg]
  always_run: true
