package store

import "context"

// Loss is what is deleted along with a workspace, a table, a study or a run.
type Loss struct {
	// ID is that object's.
	ID string
	// Tables and Runs are those that the workspace lists. Fits are the runs that belong to studies.
	Tables, Runs, Studies, Fits int
	// Links are the share links to runs and to comparisons.
	Links int
	Keys  int
	// Comparisons is how many comparisons would lose a run, and Compared how many of a comparison's runs would stay.
	Comparisons, Compared int
}

// Losses returns the loss of a workspace, and of those of its objects whose IDs are given.
// An object whose deletion touches nothing else is left out.
func (q Queries) Losses(ctx context.Context, w WorkspaceID, ids []string) ([]Loss, error) {
	// Each row of things names the objects with which one thing goes. They follow the schema's ON DELETE CASCADE.
	return all[Loss](ctx, q, `
		WITH things (kind, owners) AS (
			SELECT 'table', ARRAY[workspace_id] FROM datasets WHERE workspace_id = $1 AND study_id IS NULL
			UNION ALL SELECT 'run', ARRAY[workspace_id, dataset_id] FROM runs WHERE workspace_id = $1 AND study_id IS NULL
			UNION ALL SELECT 'study', ARRAY[workspace_id, dataset_id] FROM studies WHERE workspace_id = $1
			UNION ALL SELECT 'fit', ARRAY[workspace_id, dataset_id, study_id]
				FROM runs WHERE workspace_id = $1 AND study_id IS NOT NULL
			UNION ALL SELECT 'link', ARRAY[workspace_id, dataset_id, id]
				FROM studies WHERE workspace_id = $1 AND token IS NOT NULL
			UNION ALL SELECT 'link', ARRAY[r.workspace_id, r.dataset_id, r.study_id, r.id]
				FROM shares JOIN runs r ON r.id = run_id WHERE r.workspace_id = $1
			UNION ALL SELECT 'key', ARRAY[workspace_id] FROM workspace_keys WHERE workspace_id = $1
			UNION ALL SELECT 'comparison', members FROM studies WHERE workspace_id = $1
			UNION ALL SELECT 'compared', ARRAY[s.id]
				FROM studies s JOIN runs r ON r.id = ANY (s.members) WHERE s.workspace_id = $1
		)
		SELECT id,
			count(*) FILTER (WHERE kind = 'table') AS tables,
			count(*) FILTER (WHERE kind = 'run') AS runs,
			count(*) FILTER (WHERE kind = 'study') AS studies,
			count(*) FILTER (WHERE kind = 'fit') AS fits,
			count(*) FILTER (WHERE kind = 'link') AS links,
			count(*) FILTER (WHERE kind = 'key') AS keys,
			count(*) FILTER (WHERE kind = 'comparison') AS comparisons,
			count(*) FILTER (WHERE kind = 'compared') AS compared
		FROM things, unnest(owners) AS id WHERE id = $1 OR id = ANY ($2) GROUP BY id`, w, ids)
}
