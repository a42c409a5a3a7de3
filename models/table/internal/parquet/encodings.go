package parquet

import (
	"bytes"
	"encoding/binary"

	"github.com/parquet-go/parquet-go/encoding/delta"
	"github.com/parquet-go/parquet-go/format"
)

// cutCounted splits off bytes that follow their own length.
func cutCounted(data []byte) (counted, rest []byte, err error) {
	const lengthBytes = 4
	if len(data) < lengthBytes {
		return nil, nil, errFalseSize
	}
	end := lengthBytes + int(binary.LittleEndian.Uint32(data))
	if end > len(data) {
		return nil, nil, errFalseSize
	}
	return data[lengthBytes:end], data[end:], nil
}

// plainDictionary is what older writers call a dictionary's page, and the pages that refer to it.
const plainDictionary = format.PlainDictionary //nolint:staticcheck // deprecated for writing, but such files exist

// checkValues checks the counts within the encodings that let a few bytes stand for many values. It returns
// how many bytes the page's strings repeat of those before them. Source: Apache Parquet, "Encodings".
func checkValues(data []byte, page rawPage) (int, error) {
	if len(data) == 0 || page.isDictionary && page.encoding == plainDictionary {
		return 0, nil
	}
	switch page.encoding {
	case format.RLEDictionary, plainDictionary:
		bitWidth := int(data[0])
		return 0, checkRuns(data[1:], bitWidth, page.values)
	case format.RLE:
		runs, _, err := cutCounted(data)
		if err != nil {
			return 0, err
		}
		return 0, checkRuns(runs, 1, page.values)
	case format.DeltaBinaryPacked, format.DeltaLengthByteArray:
		_, err := skipDeltas(data, page.values)
		return 0, err
	case format.DeltaByteArray:
		return sumPrefixes(data, page.values)
	}
	return 0, nil
}

// checkRuns checks that run-length encoded data holds no more than some values, but for padding.
func checkRuns(data []byte, bitWidth, values int) error {
	const padding = 1 << 12 // writers fill up the last run
	left := uint64(values + padding)
	for len(data) > 0 {
		header, n := binary.Uvarint(data)
		count := header >> 1
		if n <= 0 || count > left {
			return errFalseSize
		}
		runBytes := (bitWidth + 7) / 8
		if header&1 == 1 { // groups of eight values, bit-packed
			runBytes = int(count) * bitWidth
			count *= 8
		}
		if count > left {
			return errFalseSize
		}
		left -= count
		data = data[min(n+runBytes, len(data)):]
	}
	return nil
}

// skipDeltas passes over no more than some delta-encoded integers, and returns what follows them.
func skipDeltas(data []byte, values int) ([]byte, error) {
	const largestBlock = 1 << 16 // values; the library allocates a block at once
	from := bytes.NewBuffer(data)
	var header [4]uint64 // values in a block, miniblocks in a block, values in all, the first value
	for i := range header {
		header[i], _ = binary.ReadUvarint(from)
	}
	block, miniblocks, total := header[0], header[1], header[2]
	if total > uint64(values) || block > largestBlock || miniblocks == 0 || miniblocks > block {
		return nil, errFalseSize
	}
	perMiniblock := int(block / miniblocks)
	for left := int(total) - 1; left > 0; {
		if _, err := binary.ReadUvarint(from); err != nil { // the block's least delta
			return nil, errFalseSize
		}
		for _, bitWidth := range from.Next(int(miniblocks)) {
			if left > 0 {
				from.Next(perMiniblock * int(bitWidth) / 8)
			}
			left -= perMiniblock
		}
	}
	return from.Bytes(), nil
}

// sumPrefixes adds up the lengths of the prefixes that strings share with their predecessors.
func sumPrefixes(data []byte, values int) (int, error) {
	suffixes, err := skipDeltas(data, values)
	if err != nil {
		return 0, err
	}
	if _, err := skipDeltas(suffixes, values); err != nil {
		return 0, err
	}
	lengths, err := new(delta.BinaryPackedEncoding).DecodeInt32(nil, data)
	sum := 0
	for _, length := range lengths {
		sum += max(int(length), 0)
	}
	return sum, err
}
