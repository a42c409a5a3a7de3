package parquet

import (
	"encoding/binary"
	"encoding/hex"
	"math"
	"math/big"
	"strconv"
	"strings"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
	"github.com/x448/float16"

	"basislab/models/table/internal/source"
	"basislab/models/table/notation"
)

// textOf writes a value as a CSV would have it.
type textOf func(parquet.Value) string

// logicalType returns what a column's type declares, and how to write its values.
func logicalType(t parquet.Type, element format.SchemaElement) (source.Declaration, textOf) {
	logical := any(element.LogicalType.Value) // the library's types lack Float16
	if t.LogicalType() != nil {
		logical = t.LogicalType().Value // which it also derives from the older converted types
	}
	number := source.Declaration{Holds: source.Numbers}
	switch logical := logical.(type) {
	case *format.DateType:
		return source.Declaration{Holds: source.Dates}, dateText
	case *format.TimestampType:
		return source.Declaration{Holds: source.Dates}, timestampText(logical.Unit.Value.Duration())
	case *format.TimeType:
		unit := logical.Unit.Value.Duration()
		return number, func(v parquet.Value) string { return notation.FormatClock(time.Duration(v.Int64()) * unit) }
	case *format.DecimalType:
		exponent := "e" + strconv.Itoa(-int(logical.Scale))
		return number, func(v parquet.Value) string { return decimalDigits(v) + exponent }
	case *format.Float16Type:
		return number, float16Text
	case *format.IntType:
		if !logical.IsSigned {
			return number, unsignedText
		}
	case *format.UUIDType:
		return source.Declaration{Holds: source.Categories}, hexText
	case *format.EnumType:
		return source.Declaration{Holds: source.Categories, IsText: true, OwnGaps: true}, stringText
	}
	return physicalType(t.Kind())
}

// physicalType is [logicalType] for a column of which the file says only how it is stored.
func physicalType(kind parquet.Kind) (source.Declaration, textOf) {
	number := source.Declaration{Holds: source.Numbers}
	switch kind {
	case parquet.Boolean:
		return source.Declaration{Holds: source.Categories}, parquet.Value.String
	case parquet.Int32, parquet.Int64:
		return number, parquet.Value.String
	case parquet.Double:
		return number, func(v parquet.Value) string { return strconv.FormatFloat(v.Double(), 'g', -1, 64) }
	case parquet.Float:
		return number, func(v parquet.Value) string { return strconv.FormatFloat(float64(v.Float()), 'g', -1, 32) }
	case parquet.Int96:
		return source.Declaration{Holds: source.Dates}, sparkTimestamp
	}
	return source.Declaration{IsText: true, OwnGaps: true}, stringText
}

func stringText(v parquet.Value) string { return strings.ToValidUTF8(string(v.ByteArray()), "\ufffd") }

func hexText(v parquet.Value) string { return hex.EncodeToString(v.ByteArray()) }

func dateText(v parquet.Value) string { return notation.FormatDate(float64(v.Int32())) }

// timestampText writes counts of some unit since 1970.
func timestampText(unit time.Duration) textOf {
	perSecond := int64(time.Second / unit)
	return func(v parquet.Value) string {
		seconds := v.Int64() / perSecond
		nanoseconds := v.Int64() % perSecond * int64(unit)
		return notation.FormatTime(time.Unix(seconds, nanoseconds))
	}
}

func float16Text(v parquet.Value) string {
	half := float16.Frombits(binary.LittleEndian.Uint16(v.ByteArray()))
	return strconv.FormatFloat(float64(half.Float32()), 'g', -1, 64)
}

func unsignedText(v parquet.Value) string {
	if v.Kind() == parquet.Int32 {
		return strconv.FormatUint(uint64(v.Uint32()), 10)
	}
	return strconv.FormatUint(v.Uint64(), 10)
}

// sparkTimestamp reads 64 bits of nanoseconds, then the Julian day.
func sparkTimestamp(v parquet.Value) string {
	const julian1970 = 2440588
	words := v.Int96()
	nanoseconds := int64(words[1])<<32 | int64(words[0])
	days := int64(words[2]) - julian1970
	return notation.FormatTime(time.Unix(days*notation.SecondsPerDay, nanoseconds))
}

// decimalDigits writes a decimal's integer, which may be stored as big-endian bytes in two's complement.
func decimalDigits(v parquet.Value) string {
	const mostBytes = 64 // Arrow's widest decimal has 32
	if v.Kind() == parquet.Int32 || v.Kind() == parquet.Int64 {
		return v.String()
	}
	digits := v.ByteArray()
	if len(digits) > mostBytes {
		return "Inf"
	}
	n := new(big.Int).SetBytes(digits)
	isNegative := len(digits) > 0 && digits[0] > math.MaxInt8
	if isNegative {
		modulus := new(big.Int).Lsh(big.NewInt(1), uint(8*len(digits)))
		n.Sub(n, modulus)
	}
	return n.String()
}
