package table

import (
	"bytes"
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
)

// pageCheck goes through the pages of the columns that will be read.
type pageCheck struct {
	meter    *meter
	whole    []byte
	unpacked int // the bytes of all pages so far
	buffer   []byte
	zstd     *zstd.Decoder
}

// checkPages checks every page, and charges for the most that is held at once: each column's dictionary and largest page.
func (job *reading) checkPages(whole []byte, metadata *format.FileMetaData, fields []parquetField) error {
	const largestWindow = 128 << 20 // zstd's, at its highest level
	decoder, err := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(largestWindow))
	if err != nil {
		return err
	}
	defer decoder.Close()
	check := pageCheck{meter: job.meter, whole: whole, zstd: decoder}
	leaves := schemaLeaves(metadata)
	for _, field := range fields {
		if field.leaf < 0 {
			continue
		}
		most := 0
		for _, group := range metadata.RowGroups {
			held, err := check.chunk(&group.Columns[field.leaf].MetaData, leaves[field.leaf], int(group.NumRows))
			if err != nil {
				return err
			}
			most = max(most, held)
		}
		if err := job.meter.charge(most); err != nil {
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
	start := chunk.DataPageOffset
	if chunk.DictionaryPageOffset != 0 {
		start = chunk.DictionaryPageOffset
	}
	size := int64(len(p.whole))
	if start < 0 || start > size || chunk.TotalCompressedSize < 0 || chunk.TotalCompressedSize > size-start {
		return 0, errFalseSize
	}
	var dictionaries, largest int
	for rest := p.whole[start : start+chunk.TotalCompressedSize]; len(rest) > 0; {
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

// parquetPage is a page as the file holds it.
type parquetPage struct {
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
func cutPage(data []byte, leaf format.SchemaElement) (parquetPage, error) {
	walk := newThriftWalk(data)
	if err := walk.value(thrift.STRUCT, 0); err != nil {
		return parquetPage{}, err
	}
	headerBytes := walk.reader.BytesRead()
	var header format.PageHeader
	if err := thrift.Unmarshal(new(thrift.CompactProtocol), data[:headerBytes], &header); err != nil {
		return parquetPage{}, err
	}
	page := parquetPage{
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
func (p *pageCheck) page(page parquetPage, codec format.CompressionCodec, fixedWidth int) (int, error) {
	const bytesPerValue = 8
	decoded := page.values * max(bytesPerValue, fixedWidth)
	if page.values > MaxCells || decoded > bytesPerValue*MaxRows+MaxUnpackedBytes {
		return 0, errUnpackedTooLarge
	}
	if err := p.add(max(page.size, page.fileBytes)); err != nil {
		return 0, err
	}
	body := page.body
	if page.isCompressed && codec != format.Uncompressed && len(body) > 0 {
		var err error
		if body, err = p.unpack(body, codec, page.size); err != nil {
			return 0, err
		}
	}
	levels := page.levels
	if page.levelsInBody {
		var err error
		if levels, body, err = cutCounted(body); err != nil {
			return 0, err
		}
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

func (p *pageCheck) add(bytes int) error {
	p.unpacked += bytes
	if p.unpacked > MaxUnpackedBytes {
		return errUnpackedTooLarge
	}
	return p.meter.charge(0)
}

// unpack decompresses a page into a buffer of the size that its header gives, and fails if that is too small.
func (p *pageCheck) unpack(packed []byte, codec format.CompressionCodec, size int) ([]byte, error) {
	if size > len(p.buffer) {
		if err := p.meter.charge(size - len(p.buffer)); err != nil {
			return nil, err
		}
		p.buffer = make([]byte, size)
	}
	buffer := p.buffer[:size]
	var stream io.Reader
	var err error
	switch codec {
	case format.Snappy:
		if n, err := snappy.DecodedLen(packed); err != nil || n > size {
			return nil, errFalseSize
		}
		return snappy.Decode(buffer, packed)
	case format.Lz4Raw:
		n, err := lz4.UncompressBlock(packed, buffer)
		return buffer[:max(n, 0)], err
	case format.Gzip:
		stream, err = gzip.NewReader(bytes.NewReader(packed))
	case format.Brotli:
		stream = brotli.NewReader(bytes.NewReader(packed))
	case format.Zstd:
		stream = p.zstd
		err = p.zstd.Reset(bytes.NewReader(packed))
	default:
		err = message.Errorf("the Parquet file is compressed with %s; write it with Snappy, gzip or zstd", codec)
	}
	if err != nil {
		return nil, err
	}
	n, err := io.ReadFull(stream, buffer)
	if err != nil && !errors.Is(err, io.EOF) && !errors.Is(err, io.ErrUnexpectedEOF) {
		return nil, err
	}
	if more, _ := io.CopyN(io.Discard, stream, 1); more > 0 {
		return nil, errFalseSize
	}
	return buffer[:n], nil
}
