//go:build !amd64 && !arm64

package minilm

func vectorKernels() []*kernels { return nil }
