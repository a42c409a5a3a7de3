// Package safetensors reads and writes the file format of that name. A file has three parts:
//
//	8 bytes   the header's length, as a little-endian integer
//	header    JSON: {"NAME": {"dtype": "F32", "shape": [2, 3], "data_offsets": [0, 24]}, "__metadata__": {"KEY": "TEXT"}}
//	data      the tensors, little-endian and row-major, at offsets that count from here
//
// Source: the README of github.com/huggingface/safetensors.
//
//	parse.go   the header, and its checks
//	tensor.go  a tensor's numbers
//	encode.go  writing
package safetensors
