package minilm

import (
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Each case draws its inputs from random and returns what a set of kernels makes of them.
var kernelCases = map[string]func(k *kernels, random *rand.Rand) []float32{
	"softmax": func(k *kernels, random *rand.Rand) []float32 {
		x := normal(random, headWidth*(1+random.IntN(8)), 30)
		x[len(x)-1] = masked
		k.softmax(x)
		return x
	},
	"gelu": func(k *kernels, random *rand.Rand) []float32 {
		x := append(normal(random, 64, 2), normal(random, 32, 1000)...)
		k.gelu(x)
		return x
	},
	"addNorm": func(k *kernels, random *rand.Rand) []float32 {
		x := normal(random, width, 5)
		k.addNorm(x, normal(random, width, 1), normal(random, width, 1), normal(random, width, 1))
		return x
	},
	"multiplyFloat": func(k *kernels, random *rand.Rand) []float32 {
		depth, out := 1+random.IntN(maxTokens), make([]float32, tileRows*40)
		k.multiplyFloat(out, 40, normal(random, tileRows*300, 1), 300, normal(random, depth*headWidth, 1), normal(random, headWidth, 1))
		return out
	},
	"linear": func(k *kernels, random *rand.Rand) []float32 {
		const outputs = 128
		inputs, rows := []int{width, innerWidth}[random.IntN(2)], 1+random.IntN(chunkRows)
		l := (&cursor{bytes: make([]byte, 1<<20)}).linear(inputs, outputs)
		l.set(normal(random, inputs*outputs, 0.01), normal(random, outputs, 1), nil, outputs)
		in, out := normal(random, rows*inputs, 1), make([]float32, chunkRows*outputs)
		clear(in[:inputs])
		(&worker{kernels: k}).apply(&l, byRows(out, outputs), in)
		return out[:rows*outputs]
	},
}

func normal(random *rand.Rand, n int, spread float64) []float32 {
	x := make([]float32, n)
	for i := range x {
		x[i] = float32(random.NormFloat64() * spread)
	}
	return x
}

func TestVectorKernelsMatchPortable(t *testing.T) {
	for _, k := range vectorKernels() {
		for name, run := range kernelCases {
			t.Run(k.name+"/"+name, func(t *testing.T) {
				tolerance := 1e-3
				if name == "linear" && HasSevenBits(k.name) {
					tolerance = 0.04 // a tenth of the outputs' spread
				}
				near := func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance*max(1, math.Abs(float64(b))) }
				for seed := range uint64(8) {
					got, want := run(k, rand.New(rand.NewPCG(seed, 0))), run(portable, rand.New(rand.NewPCG(seed, 0)))
					if !slices.EqualFunc(got, want, near) {
						t.Fatalf("seed %d:\ngot  %.4f\nwant %.4f", seed, got[len(got)-16:], want[len(want)-16:])
					}
				}
			})
		}
	}
}

func TestNEONUnderEmulation(t *testing.T) {
	qemu, err := exec.LookPath("qemu-aarch64-static")
	if err != nil || runtime.GOARCH == "arm64" || testing.Short() {
		t.Skip("needs qemu-user-static on another architecture, and no -short")
	}
	cmd := exec.CommandContext(t.Context(), "go", "test", "-v", "-vet=off", "-exec", qemu, "-run", "Match.*(Portable|Reference)/neon")
	cmd.Env = append(os.Environ(), "GOARCH=arm64", "CGO_ENABLED=0")
	out, err := cmd.CombinedOutput()
	if err != nil || !strings.Contains(string(out), "PASS: TestEveryKernelMatchesTheReference/neon") {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Logf("%s", out)
}
