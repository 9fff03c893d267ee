//go:build go1.27

package sqlite

import (
	"database/sql"
	"database/sql/driver"
)

var _ driver.RowsColumnScanner = (*driverRows)(nil)

// ScanColumn spares the common cases the allocation that putting a value in an interface costs.
func (r *driverRows) ScanColumn(scan driver.ScanContext, column int, into any) error {
	if row := &r.statement.row; r.statement.conversions[column] == asStored {
		switch into := into.(type) {
		case *int64:
			if into != nil && row.Kind(column) == KindInteger {
				*into = row.Int(column)
				return nil
			}
		case *float64:
			if into != nil && row.Kind(column) == KindReal {
				*into = row.Float(column)
				return nil
			}
		case *string:
			if into != nil && row.Kind(column) == KindText {
				*into = row.Text(column)
				return nil
			}
		}
	}
	return sql.ConvertAssign(scan, into, r.value(column))
}
