package main

import (
	"context"
	"debug/buildinfo"
	"encoding/json"
	"maps"
	"os"
	"slices"
	"strings"
)

// bom is the part of CycloneDX 1.5 that a list of Go modules needs.
type bom struct {
	Format      string `json:"bomFormat"`
	SpecVersion string `json:"specVersion"`
	Version     int    `json:"version"`
	Metadata    struct {
		Component component `json:"component"`
	} `json:"metadata"`
	Components []component `json:"components"`
}

type component struct {
	Type    string `json:"type"`
	Name    string `json:"name"`
	Version string `json:"version"`
	PURL    string `json:"purl"`
}

func goModule(kind, path, version string) component {
	return component{Type: kind, Name: path, Version: version, PURL: "pkg:golang/" + path + "@" + strings.ReplaceAll(version, "+", "%2B")}
}

// writeSBOM lists the modules that are linked into any of the binaries, as the linker recorded them.
func (r release) writeSBOM(context.Context) error {
	document := bom{Format: "CycloneDX", SpecVersion: "1.5", Version: 1}
	versions := map[string]string{}
	for _, architecture := range r.architectures {
		info, err := buildinfo.ReadFile(r.binary(architecture))
		if err != nil {
			return err
		}
		document.Metadata.Component = goModule("application", info.Main.Path, "v"+r.version)
		versions["stdlib"] = strings.TrimPrefix(info.GoVersion, "go")
		for _, module := range info.Deps {
			versions[module.Path] = module.Version
		}
	}
	for _, path := range slices.Sorted(maps.Keys(versions)) {
		document.Components = append(document.Components, goModule("library", path, versions[path]))
	}
	text, err := json.MarshalIndent(document, "", "  ")
	if err != nil {
		return err
	}
	return os.WriteFile(r.file("-sbom.cdx.json"), append(text, '\n'), 0o644)
}
