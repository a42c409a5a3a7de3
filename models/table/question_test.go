package table_test

import (
	"strings"
	"testing"

	"basislab/models/table"
	"basislab/models/table/internal/tabletest"
)

func TestANumberThatMayMarkAGapIsAskedAbout(t *testing.T) {
	column := func(reader table.Reader, odd string) *table.Column {
		return tabletest.MustRead(t, reader, tabletest.Lines("x / 0 / 35.5 / 80 / 12 / "+odd)).Columns[0]
	}
	for _, odd := range []string{"-999", "-9999.0", "9999", "-99.9 / -99.9", "-9 / -9", "-32768", "1e30", "-999 / 9999"} {
		tabletest.WantError(t, column(table.Reader{}, odd).Question(table.Number),
			"line 6, column \"x\": \""+strings.Fields(odd)[0]+"\" looks like a mark")
	}
	for _, odd := range []string{"99 / 99", "999 / 1200", "-999 / -700", "-9", "5000"} {
		if err := column(table.Reader{}, odd).Question(table.Number); err != nil {
			t.Errorf("%s: %v", odd, err)
		}
	}
	answers := []table.Reader{
		{Options: table.Options{Missing: []string{"-999"}}},
		{Options: table.Options{NotMissing: []string{"-999"}}},
		{NoQuestions: true},
	}
	for _, reader := range answers {
		if err := column(reader, "-999.0").Question(table.Number); err != nil {
			t.Errorf("%+v: %v", reader, err)
		}
		if reader.NoQuestions {
			continue
		}
		tabletest.WantError(t, column(reader, "-999 / 9999").Question(table.Number), `"9999" looks like a mark`)
	}
}

func TestTheQuestionAboutACodeGivesTheTrueRangeOfTheRest(t *testing.T) {
	prices, err := table.Read(strings.NewReader("price\n9\n19\n49\n99\n199\n999\n"), table.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := prices.Columns[0].Question(table.Number); err == nil || !strings.Contains(err.Error(), "from 9 to 199") {
		t.Errorf("got %v", err)
	}
}
