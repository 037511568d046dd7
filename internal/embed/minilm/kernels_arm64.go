package minilm

import "golang.org/x/sys/cpu"

func vectorKernels() []*kernels {
	if !cpu.ARM64.HasASIMDDP {
		return nil
	}
	return []*kernels{{
		"neon", stripColumns,
		quantizeNEON, multiplyInt8NEON, multiplyFloatNEON, softmaxNEON, geluNEON, addNormNEON,
	}}
}
