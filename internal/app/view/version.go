package view

import (
	"time"

	"github.com/google/uuid"

	"github.com/nightshift-agents/nightshift/internal/core"
)

// AgentVersion is a definition that an agent has had.
type AgentVersion struct {
	Name    string `json:"name"`
	Version int    `json:"version" doc:"Counts from 1."`
	core.AgentSpec
	Changed   []string   `json:"changed" doc:"The fields that differ from the version before. Empty for version 1."`
	KeyID     *uuid.UUID `json:"key_id" format:"uuid" nullable:"true" doc:"The key that saved it. Null for a definition from before there were versions."`
	CreatedAt time.Time  `json:"created_at"`
}
