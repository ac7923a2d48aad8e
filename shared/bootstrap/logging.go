package bootstrap

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"strconv"
	"strings"

	"github.com/go-logr/logr"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/log"
)

func (o *Operator) startLogging(out io.Writer) error {
	options := o.LogOptions
	options.Level = o.LogLevel
	var logger logr.Logger
	switch o.LogFormat {
	case "json":
		logger = logr.FromSlogHandler(slog.NewJSONHandler(out, &options))
	case "text":
		logger = logr.FromSlogHandler(slog.NewTextHandler(out, &options))
	default:
		return fmt.Errorf("--log-format must be json or text, not %q", o.LogFormat)
	}
	log.SetLogger(logger)
	klog.SetLogger(logger)
	return nil
}

// From verbosity 8, client-go logs the bodies of requests, Secrets among them.
const maxVerbosity = 7

// levelFlag takes a level by name, or a verbosity as klog's -v does.
type levelFlag struct{ level *slog.Level }

func (f levelFlag) Type() string   { return "level" }
func (f levelFlag) String() string { return strings.ToLower(f.level.String()) }

func (f levelFlag) Set(text string) error {
	if verbosity, err := strconv.ParseUint(text, 10, 16); err == nil {
		*f.level = -slog.Level(min(verbosity, maxVerbosity))
		return nil
	}
	level, known := map[string]slog.Level{"error": slog.LevelError, "info": slog.LevelInfo, "debug": slog.LevelDebug}[strings.ToLower(text)]
	if !known {
		return errors.New("must be error, info, debug or a number")
	}
	*f.level = level
	return nil
}
