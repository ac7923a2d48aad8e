// Package state shows on an object whether it is synced, and lets other
// controllers read that.
package state

import (
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/quintet-operators/quintet/k8syncer/config"
)

// AnnotationPrefix begins the state annotations. It is gardener/k8syncer's, so
// that whatever reads them keeps working.
const AnnotationPrefix = "state.k8syncer.gardener.cloud/"

// Phase says where the sync of an object stands.
type Phase string

// The phases. An object shows the last two only while a finalizer holds it.
const (
	Progressing   Phase = "Progressing"
	Finished      Phase = "Finished"
	Error         Phase = "Error"
	Deleting      Phase = "Deleting"
	ErrorDeleting Phase = "ErrorDeleting"
)

// NeverSynced is the LastSyncedGeneration of an object that shows none. It is
// not 0, which is the generation of kinds that do not count them.
const NeverSynced = -1

// SyncState is what an object shows.
type SyncState struct {
	LastSyncedGeneration int64
	Phase                Phase
	// Detail is the error, in the phases that have one.
	Detail string
}

// StateDisplay reads and writes the state on an object.
type StateDisplay interface { //nolint:revive // The name is gardener/k8syncer's public API.
	// Type is [config.StateAnnotation] or [config.StateStatus].
	Type() string
	// Visible returns the part of a state that this display shows.
	Visible(s SyncState) SyncState
	Read(obj *unstructured.Unstructured) SyncState
	// Write changes obj in memory only.
	Write(obj *unstructured.Unstructured, s SyncState) error
}

// IsSynced reports whether every storage has accepted the current generation of obj.
func IsSynced(obj *unstructured.Unstructured, display StateDisplay) bool {
	return display.Read(obj) == display.Visible(SyncState{LastSyncedGeneration: obj.GetGeneration(), Phase: Finished})
}

// NewDisplay returns the display that cfg describes, or nil if it shows no state.
func NewDisplay(cfg config.State) StateDisplay {
	if !cfg.Enabled() {
		return nil
	}
	locate := func(annotation, statusPath string) []string {
		if cfg.Type == config.StateAnnotation {
			return []string{"metadata", "annotations", AnnotationPrefix + annotation}
		}
		return append([]string{"status"}, config.SplitPath(statusPath)...)
	}
	d := fields{kind: cfg.Type, generation: locate("lastSyncedGeneration", cfg.StatusConfig.GenerationPath)}
	if cfg.Verbosity != config.VerbosityGeneration {
		d.phase = locate("phase", cfg.StatusConfig.PhasePath)
	}
	if cfg.Verbosity == config.VerbosityDetail {
		d.detail = locate("detail", cfg.StatusConfig.DetailPath)
	}
	return d
}

// fields shows each part of the state at a path, or not at all if that is nil.
type fields struct {
	kind                      string
	generation, phase, detail []string
}

func (f fields) Type() string { return f.kind }

func (f fields) Visible(s SyncState) SyncState {
	if f.phase == nil {
		s.Phase = ""
	}
	if f.detail == nil {
		s.Detail = ""
	}
	return s
}

func (f fields) Read(obj *unstructured.Unstructured) SyncState {
	// Whatever is missing or of the wrong type reads as unset, and is written anew.
	phase, _, _ := unstructured.NestedString(obj.Object, f.phase...)
	detail, _, _ := unstructured.NestedString(obj.Object, f.detail...)
	shown, _, _ := unstructured.NestedFieldNoCopy(obj.Object, f.generation...)
	generation, err := strconv.ParseInt(fmt.Sprint(shown), 10, 64)
	if err != nil {
		generation = NeverSynced
	}
	return SyncState{LastSyncedGeneration: generation, Phase: Phase(phase), Detail: detail}
}

func (f fields) Write(obj *unstructured.Unstructured, s SyncState) error {
	if s.LastSyncedGeneration != NeverSynced {
		var generation any = s.LastSyncedGeneration
		if f.kind == config.StateAnnotation {
			generation = strconv.FormatInt(s.LastSyncedGeneration, 10)
		}
		if err := unstructured.SetNestedField(obj.Object, generation, f.generation...); err != nil {
			return err
		}
	}
	if f.phase != nil {
		if err := unstructured.SetNestedField(obj.Object, string(s.Phase), f.phase...); err != nil {
			return err
		}
	}
	if f.detail == nil {
		return nil
	}
	return unstructured.SetNestedField(obj.Object, s.Detail, f.detail...)
}
