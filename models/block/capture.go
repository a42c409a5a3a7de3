package block

import _ "embed"

// CaptureCode defines capture_block, the PyTorch function that writes a captured block. It is for users to paste.
// It finds the activation and the kind of norm by trying each on what really reached the block's parts, and stops if none fits.
//
//go:embed capture.py
var CaptureCode string
