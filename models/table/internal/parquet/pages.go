package parquet

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"errors"
	"io"

	"github.com/andybalholm/brotli"
	"github.com/klauspost/compress/snappy"
	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go/encoding/thrift"
	"github.com/parquet-go/parquet-go/format"
	"github.com/pierrec/lz4/v4"

	"basislab/internal/message"
	"basislab/models/table/limits"
)

// pageCheck goes through the pages of the columns that will be read.
type pageCheck struct {
	meter    *limits.Meter
	whole    []byte
	unpacked int // the bytes of all pages so far
	buffer   []byte
	zstd     *zstd.Decoder
}

// checkPages checks every page, and charges for the most that is held at once: each column's dictionary and largest page.
func checkPages(meter *limits.Meter, whole []byte, metadata *format.FileMetaData, columns []column) error {
	const largestWindow = 128 << 20 // zstd's, at its highest level
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return err
	}
	defer decoder.Close()
	check := pageCheck{meter: meter, whole: whole, zstd: decoder}
	leaves := schemaLeaves(metadata)
	for _, c := range columns {
		if !c.isFlat() {
			continue
		}
		most := 0
		for _, group := range metadata.RowGroups {
			held, err := check.chunk(&group.Columns[c.leaf].MetaData, leaves[c.leaf], int(group.NumRows))
			if err != nil {
				return err
			}
			most = max(most, held)
		}
		if err := meter.Charge(most); err != nil {
			return err
		}
	}
	return nil
}

// chunk checks one column of a row group, and returns the memory that reading it takes.
func (p *pageCheck) chunk(chunk *format.ColumnMetaData, leaf format.SchemaElement, rows int) (int, error) {
	if rows == 0 {
		return 0, nil
	}
	rest, err := p.bytesOf(chunk)
	if err != nil {
		return 0, err
	}
	var dictionaries, largest int
	for len(rest) > 0 {
		page, err := cutPage(rest, leaf)
		if err != nil {
			return 0, err
		}
		rest = rest[page.fileBytes:]
		if !page.isDictionary {
			rows -= page.values
		}
		if rows < 0 {
			return 0, errFalseSize
		}
		held, err := p.page(page, chunk.Codec, int(leaf.TypeLength.V))
		if err != nil {
			return 0, err
		}
		if page.isDictionary {
			dictionaries += held
		} else {
			largest = max(largest, held)
		}
	}
	if rows > 0 {
		return 0, errFalseSize
	}
	return 2 * (dictionaries + largest), nil // each is unpacked, and then decoded
}

// bytesOf returns the part of the file that holds a chunk's pages.
func (p *pageCheck) bytesOf(chunk *format.ColumnMetaData) ([]byte, error) {
	start := cmp.Or(chunk.DictionaryPageOffset, chunk.DataPageOffset)
	size := chunk.TotalCompressedSize
	fileSize := int64(len(p.whole))
	if start < 0 || start > fileSize || size < 0 || size > fileSize-start {
		return nil, errFalseSize
	}
	return p.whole[start : start+size], nil
}

// rawPage is a page as the file holds it.
type rawPage struct {
	isDictionary, isCompressed bool
	values                     int
	encoding                   format.Encoding
	// levels marks the gaps. In version 1 they are at the start of the body instead, if the column can have any.
	levels       []byte
	levelsInBody bool
	body         []byte
	// fileBytes includes the header. size is that of the body once unpacked.
	fileBytes, size int
}

// cutPage returns the page with which data starts.
func cutPage(data []byte, leaf format.SchemaElement) (rawPage, error) {
	walk := newThriftWalk(data)
	if err := walk.value(thrift.STRUCT, 0); err != nil {
		return rawPage{}, err
	}
	headerBytes := walk.reader.BytesRead()
	var header format.PageHeader
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), data[:headerBytes], &header); err != nil {
		return rawPage{}, err
	}
	page := rawPage{
		isCompressed: true,
		fileBytes:    headerBytes + int(header.CompressedPageSize),
		size:         int(header.UncompressedPageSize),
	}
	if page.fileBytes < headerBytes || page.fileBytes > len(data) {
		return page, errFalseSize
	}
	page.body = data[headerBytes:page.fileBytes]
	switch header.Type {
	case format.DictionaryPage:
		page.isDictionary = true
		page.values = int(header.DictionaryPageHeader.V.NumValues)
		page.encoding = header.DictionaryPageHeader.V.Encoding
	case format.DataPage:
		page.values = int(header.DataPageHeader.V.NumValues)
		page.encoding = header.DataPageHeader.V.Encoding
		page.levelsInBody = leaf.RepetitionType.V == format.Optional
	default:
		v2 := header.DataPageHeaderV2.V
		first := int(v2.RepetitionLevelsByteLength)
		end := first + int(v2.DefinitionLevelsByteLength)
		if first < 0 || end < first || end > len(page.body) {
			return page, errFalseSize
		}
		page.values = int(v2.NumValues)
		page.encoding = v2.Encoding
		page.isCompressed = !v2.IsCompressed.Valid || v2.IsCompressed.V
		page.levels = page.body[first:end]
		page.body = page.body[end:]
	}
	if page.size < 0 || page.values < 0 {
		return page, errFalseSize
	}
	return page, nil
}

// page checks that a page is no larger than it says, and returns its size once decoded.
func (p *pageCheck) page(page rawPage, codec format.CompressionCodec, fixedWidth int) (int, error) {
	const bytesPerValue = 8
	decoded := page.values * max(bytesPerValue, fixedWidth)
	if page.values > limits.MaxCells || decoded > bytesPerValue*limits.MaxRows+limits.MaxUnpackedBytes {
		return 0, limits.ErrUnpackedTooLarge
	}
	if err := p.add(max(page.size, page.fileBytes)); err != nil {
		return 0, err
	}
	levels, body, err := p.contentOf(page, codec)
	if err != nil {
		return 0, err
	}
	if err := checkRuns(levels, 1, page.values); err != nil {
		return 0, err
	}
	repeated, err := checkValues(body, page)
	if err != nil {
		return 0, err
	}
	return max(page.size, len(body)) + decoded + repeated, p.add(repeated)
}

// contentOf returns a page's levels and its values, unpacked and still encoded.
func (p *pageCheck) contentOf(page rawPage, codec format.CompressionCodec) (levels, body []byte, err error) {
	body = page.body
	if page.isCompressed && codec != format.Uncompressed && len(body) > 0 {
		body, err = p.unpack(body, codec, page.size)
		if err != nil {
			return nil, nil, err
		}
	}
	if page.levelsInBody {
		return cutCounted(body)
	}
	return page.levels, body, nil
}

// add counts unpacked bytes against the limit.
func (p *pageCheck) add(bytes int) error {
	p.unpacked += bytes
	if p.unpacked > limits.MaxUnpackedBytes {
		return limits.ErrUnpackedTooLarge
	}
	return p.meter.Check()
}

// unpack decompresses a page into a buffer of the size that its header gives, and fails if that is too small.
func (p *pageCheck) unpack(packed []byte, codec format.CompressionCodec, size int) ([]byte, error) {
	if size > len(p.buffer) {
		if err := p.meter.Charge(size - len(p.buffer)); err != nil {
			return nil, err
		}
		p.buffer = make([]byte, size)
	}
	buffer := p.buffer[:size]
	switch codec {
	case format.Snappy:
		n, err := snappy.DecodedLen(packed)
		if err != nil || n > size {
			return nil, errFalseSize
		}
		return snappy.Decode(buffer, packed)
	case format.Lz4Raw:
		n, err := lz4.UncompressBlock(packed, buffer)
		return buffer[:max(n, 0)], err
	}
	stream, err := p.openStream(packed, codec)
	if err != nil {
		return nil, err
	}
	return readWhole(stream, buffer)
}

func (p *pageCheck) openStream(packed []byte, codec format.CompressionCodec) (io.Reader, error) {
	switch codec {
	case format.Gzip:
		return gzip.NewReader(bytes.NewReader(packed))
	case format.Brotli:
		return brotli.NewReader(bytes.NewReader(packed)), nil
	case format.Zstd:
		return p.zstd, p.zstd.Reset(bytes.NewReader(packed))
	}
	return nil, message.Errorf("the Parquet file is compressed with %s; write it with Snappy, gzip or zstd", codec)
}

// readWhole reads a stream that must fit in the buffer.
func readWhole(stream io.Reader, buffer []byte) ([]byte, error) {
	n, err := io.ReadFull(stream, buffer)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	more, _ := io.CopyN(io.Discard, stream, 1)
	if more > 0 {
		return nil, errFalseSize
	}
	return buffer[:n], nil
}
