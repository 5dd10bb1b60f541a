// Package batch tests `errand batch` and `errand worker` as processes, which it kills, against Django's admin and PostgreSQL.
package batch
