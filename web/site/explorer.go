package site

import "regexp"

var prosePiece = regexp.MustCompile(`\$[^$]+\$|\{[a-z-]+\}|[^${]+`)

func splitProse(text string) []string { return prosePiece.FindAllString(text, -1) }
