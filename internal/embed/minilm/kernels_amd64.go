package minilm

import "golang.org/x/sys/cpu"

func vectorKernels() (sets []*kernels) {
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512VNNI {
		sets = append(sets, &kernels{
			"avx512", bandColumns,
			quantizeAVX512, multiplyInt8AVX512, multiplyFloatAVX512, softmaxAVX512, geluAVX512, addNormAVX512,
		})
	}
	if cpu.X86.HasAVX512F && cpu.X86.HasAVX512DQ && cpu.X86.HasAVX512BW {
		sets = append(sets, &kernels{
			"avx512bw", 2 * stripColumns,
			quantizeAVX512BW, multiplyInt8AVX512BW, multiplyFloatAVX512, softmaxAVX512, geluAVX512, addNormAVX512,
		})
	}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA {
		sets = append(sets, &kernels{
			"avx2", stripColumns,
			quantizeAVX2, multiplyInt8AVX2, multiplyFloatAVX2, softmaxAVX2, geluAVX2, addNormAVX2,
		})
	}
	return sets
}
