package store

import (
	"github.com/google/uuid"
	"github.com/jackc/pgx/v5/pgtype"
)

// uuidCodec sends an id as its 16 bytes. Left alone, pgx would print and parse every one, through database/sql's interfaces.
type uuidCodec struct{ pgtype.UUIDCodec }

func (c uuidCodec) PlanEncode(m *pgtype.Map, oid uint32, format int16, value any) pgtype.EncodePlan {
	switch value.(type) {
	case uuid.UUID, *uuid.UUID:
		if format == pgtype.BinaryFormatCode {
			return uuidBytes{}
		}
	}
	return c.UUIDCodec.PlanEncode(m, oid, format, value)
}

type uuidBytes struct{}

// Encode is never given a nil pointer, which pgx has sent as null.
func (uuidBytes) Encode(value any, buf []byte) ([]byte, error) {
	if id, ok := value.(*uuid.UUID); ok {
		return append(buf, id[:]...), nil
	}
	id := value.(uuid.UUID)
	return append(buf, id[:]...), nil
}
