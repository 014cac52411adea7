package medcodes

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"

	"github.com/nightshift-agents/nightshift/internal/core"
	"github.com/nightshift-agents/nightshift/internal/medcodes/catalog"
	"github.com/nightshift-agents/nightshift/internal/medcodes/cmsfile"
	"github.com/nightshift-agents/nightshift/internal/medcodes/codeset"
)

// Import loads the files, or with none downloads the current public sets. After an error nothing has changed.
func (l *Library) Import(ctx context.Context, files []string, progress io.Writer) error {
	read := func() ([]codeset.Set, error) { return readFiles(ctx, files, progress) }
	if len(files) == 0 {
		read = func() ([]codeset.Set, error) { return l.download(ctx, progress) }
	}
	sets, err := read()
	if err != nil {
		return err
	}
	if err := l.catalog.Load(ctx, sets, progress); errors.Is(err, catalog.ErrTabularAlone) {
		return refuse(fmt.Errorf("%s: %w", sets[indexOf(sets, codeset.Tabular)].Source, err))
	} else if err != nil {
		return fmt.Errorf("load the code sets: %w", err)
	}
	for _, set := range sets {
		if note := editionNote(set.System, set.Edition, l.today()); note != "" {
			_, _ = fmt.Fprintln(progress, note)
		}
	}
	_, _ = fmt.Fprintln(progress, "Done. Running servers answer from these sets now.")
	return nil
}

func refuse(err error) error { return core.Invalidf("files", "%v. Nothing was imported", err) }

func indexOf(sets []codeset.Set, system codeset.System) int {
	return slices.IndexFunc(sets, func(s codeset.Set) bool { return s.System == system })
}

func readFiles(ctx context.Context, files []string, progress io.Writer) ([]codeset.Set, error) {
	var all []codeset.Set
	for _, file := range files {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		_, _ = fmt.Fprintf(progress, "Reading %s\n", file)
		sets, err := cmsfile.Open(file)
		if err != nil {
			return nil, refuse(err)
		}
		for _, set := range sets {
			if i := indexOf(all, set.System); i < 0 {
				all = append(all, set)
			} else if !reflect.DeepEqual(all[i].Entries, set.Entries) {
				return nil, refuse(fmt.Errorf("%s and %s both hold %s, and differ: name only one", all[i].Source, set.Source, set.System.Title()))
			}
		}
	}
	return all, nil
}

func (l *Library) download(ctx context.Context, progress io.Writer) ([]codeset.Set, error) {
	var sets []codeset.Set
	for _, source := range l.sources(l.today()) {
		set, err := source.Download(ctx, progress)
		switch {
		case err == nil:
			sets = append(sets, set)
		case source.Optional:
			_, _ = fmt.Fprintf(progress, "Going on without the %s: %v\n", source.System.Title(), err)
		default:
			return nil, fmt.Errorf("%w\nNothing was imported. Get the files from cms.gov in a browser, then run `nightshift codes import FILE…`", err)
		}
	}
	return sets, nil
}

//go:embed sample
var sample embed.FS

// LoadSample loads a small set of common codes and made-up facilities, unless real sets were imported.
func (l *Library) LoadSample(ctx context.Context) error {
	files, err := sample.ReadDir("sample")
	if err != nil {
		return err
	}
	var all []codeset.Set
	for _, file := range files {
		f, err := sample.Open("sample/" + file.Name())
		if err != nil {
			return err
		}
		sets, err := cmsfile.Read(file.Name(), f)
		if err = errors.Join(err, f.Close()); err != nil {
			return err
		}
		sets[0].Edition = codeset.Edition{Name: codeset.Sample}
		all = append(all, sets[0])
	}
	return l.catalog.Load(ctx, all, io.Discard)
}
