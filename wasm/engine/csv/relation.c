// Lists a data set's files and gives it a schema.
#include "csv/relation.h"

#include "base/host.h"
#include "csv/conditions.h"
#include "csv/folder_columns.h"
#include "csv/options.h"
#include "csv/paths.h"
#include "csv/source.h"

enum { DEEPEST_FOLDER = 32 };

typedef struct {
  Arena *arena;
  const CsvRelation *relation;
  const char *base;  // where the partition folders of the current root start
  SourceFileList files;
  NameList folders;  // for each file, those between the base and it
} Listing;

static bool is_hidden(const char *name) {
  return name[0] == '.' || (name[0] == '_' && !strchr(name, '='));
}

static bool is_built_in(Arena *arena, const char *cwd, const char *path) {
  const char *name = path_name(path);
  return dataset_size(name) >= 0 && strcmp(path, path_join(arena, cwd, name)) == 0;
}

static void add_file(Listing *listing, SourceFile file) {
  const CsvOptions *options = listing->relation->options;
  const char *name = path_name(file.path);
  if (is_hidden(name)) return;
  if (options->name_filter && !glob_matches(listing->arena, options->name_filter, name)) return;
  file.line_counts = NEW_ARRAY(listing->arena, _Atomic int32_t, csv_line_count_slots(file.size));
  const char *below = file.path + strlen(listing->base);
  size_t length = below < name && !options->recursive ? (size_t)(name - below) - 1 : 0;
  LIST_PUSH(listing->arena, listing->files, file);
  LIST_PUSH(listing->arena, listing->folders, arena_substring(listing->arena, below, length));
}

static void add_path(Listing *listing, const char *path, int depth) {
  HostStat stat;
  HostEntry entry = host_file_stat(path, &stat);
  if (entry == HOST_FILE) {
    add_file(
        listing,
        (SourceFile){.path = path, .size = (int64_t)stat.size, .modified_ms = stat.modified_ms});
  } else if (entry == HOST_FOLDER && depth < DEEPEST_FOLDER) {
    NameList children = path_children(listing->arena, path);
    LIST_EACH(name, children) {
      if (!is_hidden(name)) add_path(listing, path_join(listing->arena, path, name), depth + 1);
    }
  } else if (is_built_in(listing->arena, listing->relation->cwd, path)) {
    add_file(listing,
             (SourceFile){.path = path, .size = dataset_size(path_name(path)), .built_in = true});
  }
}

// With partition folders, only the files in them count; without, only those outside any subfolder.
static void keep_one_level(Listing *listing) {
  bool partitioned = false;
  LIST_EACH(folders, listing->folders) partitioned |= *folders && strchr(path_name(folders), '=');
  int kept = 0;
  LIST_EACH(folders, listing->folders) {
    if (partitioned != (*folders != 0)) continue;
    listing->files.items[kept] = listing->files.items[folders_index];
    listing->folders.items[kept++] = folders;
  }
  listing->files.count = listing->folders.count = kept;
}

static Str base_of(const Listing *listing, int file) {
  const char *path = listing->files.items[file].path;
  return (Str){path, (uint32_t)(path_name(path) - path - 1) -
                         (uint32_t)strlen(listing->folders.items[file])};
}

static bool check_one_table(const Listing *listing, Error *error) {
  LIST_EACH(folders, listing->folders) {
    if (!*folders || str_equal(base_of(listing, 0), base_of(listing, folders_index))) continue;
    return error_raise(error, ERR_SEVERAL_TABLES,
                       "Conflicting directory structures detected. To read some partitions of one "
                       "table, give its folder as the option \"basePath\".");
  }
  return true;
}

static bool list_files(Arena *arena, const CsvRelation *relation, Listing *listing, Error *error) {
  const char *base = relation->options->base_path;
  if (base) TRY(path_resolve(arena, relation->cwd, base, &base, error));
  *listing = (Listing){.arena = arena, .relation = relation};
  LIST_EACH(root, relation->roots) {
    if (base && !path_is_within(root, base)) {
      return error_raise(error, ERR_OPTION, "Wrong basePath %s for the root path: file:%s",
                         relation->options->base_path, root);
    }
    listing->base = base ? base : root;
    add_path(listing, root, 0);
  }
  keep_one_level(listing);
  return check_one_table(listing, error);
}

static bool check_readable(Arena *arena, const char *path, Error *error) {
  return !glob_matches(arena, "*.{gz,bz2,deflate,lz4,snappy,zst,gzip,zstd}", path_name(path)) ||
         error_unsupported(error, "compressed files such as %s. Unpack it first", path_name(path));
}

static bool fill_files(Arena *arena, CsvRelation *relation, const Type *stated,
                       const Type **columns, Error *error) {
  Listing listing;
  TRY(list_files(arena, relation, &listing, error));
  relation->files = listing.files;
  relation->bytes = 0;
  LIST_EACH(file, listing.files) {
    TRY(check_readable(arena, file.path, error));
    relation->bytes += file.size;
  }
  return folder_columns_read(arena, listing.files, listing.folders, stated, columns, error);
}

static bool add_roots(Arena *arena, CsvRelation *relation, const char *written, Error *error) {
  const char *path;
  TRY(path_resolve(arena, relation->cwd, written, &path, error));
  NameList found = {0};
  HostStat stat;
  if (glob_is_one(path)) {
    found = glob_expand(arena, path);
  } else if (host_file_stat(path, &stat) != HOST_MISSING ||
             is_built_in(arena, relation->cwd, path)) {
    LIST_PUSH(arena, found, path);
  }
  LIST_EACH(root, found) LIST_PUSH(arena, relation->roots, root);
  return found.count ||
         error_raise(error, ERR_PATH_NOT_FOUND, "Path does not exist: file:%s.", path);
}

bool csv_relation_list(Arena *arena, const char *cwd, NameList paths, const CsvOptions *options,
                       const Type *stated, CsvRelation **out, Error *error) {
  CsvRelation *relation = *out = NEW(arena, CsvRelation);
  relation->cwd = arena_string(arena, cwd);
  relation->options = options;
  relation->is_text = options->whole_lines;
  LIST_EACH(path, paths) TRY(add_roots(arena, relation, path, error));

  // Spark keeps a lone path among the options, so two spellings of it do not share a cache.
  NameList sorted = {0};
  LIST_EACH(root, relation->roots) LIST_PUSH(arena, sorted, root);
  names_sort(sorted);
  Buffer identity = {0};
  buffer_printf(&identity, "%d\n%s%s\n", relation->is_text, options->identity,
                paths.count == 1 ? paths.items[0] : "");
  LIST_EACH(root, sorted) buffer_printf(&identity, "%s\n", root);
  relation->identity = buffer_finish(&identity, arena);
  return fill_files(arena, relation, stated, &relation->schema, error);
}

bool csv_check_types(Arena *arena, const Type *schema, Error *error) {
  for (int i = 0; i < schema->field_count; i++) {
    const Field *field = &schema->fields[i];
    TypeId id = field->type->id;
    if (id == TYPE_YEAR_MONTH || id == TYPE_DAY_TIME || id == TYPE_BINARY) {
      return error_unsupported(error, "%s columns in CSV files", type_sql(arena, field->type));
    }
    if (id != TYPE_NULL && !type_is_nested(field->type)) continue;
    return error_raise(error, ERR_CSV_TYPE,
                       "The CSV datasource doesn't support the column `%s` of the type \"%s\".",
                       field->name, type_sql(arena, field->type));
  }
  return true;
}

bool csv_fail_repeated_column(const char *name, Error *error) {
  return error_raise(
      error, ERR_CSV_REPEATED_COLUMN,
      "The column `%s` already exists. Choose another name or rename the existing column.", name);
}

static bool check_field(Arena *arena, const CsvRelation *relation, const Type *schema, int index,
                        Error *error) {
  const Field *field = &schema->fields[index];
  int first = schema_find(schema, field->name);
  if (first < index) return csv_fail_repeated_column(schema->fields[first].name, error);
  return strcmp(field->name, relation->options->corrupt_column) != 0 ||
         field->type->id == TYPE_STRING ||
         error_raise(error, ERR_CORRUPT_COLUMN_TYPE,
                     "The column `%s` for corrupt records must have the nullable STRING type, but "
                     "got \"%s\".",
                     field->name, type_sql(arena, field->type));
}

bool csv_relation_set_schema(Arena *arena, CsvRelation *relation, const Type *schema,
                             Error *error) {
  const Type *folder_columns = relation->schema;
  LIST(Field) fields = {0};
  for (int i = 0; i < schema->field_count; i++) {
    TRY(check_field(arena, relation, schema, i, error));
    if (schema_find(folder_columns, schema->fields[i].name) < 0)
      LIST_PUSH(arena, fields, schema->fields[i]);
  }
  TRY(csv_check_types(arena, type_struct(arena, fields.items, fields.count), error));
  relation->data_field_count = fields.count;
  for (int i = 0; i < folder_columns->field_count; i++)
    LIST_PUSH(arena, fields, folder_columns->fields[i]);
  relation->schema = type_as_nullable(arena, type_struct(arena, fields.items, fields.count));
  relation->identity =
      arena_printf(arena, "%s%s", relation->identity, type_name(arena, relation->schema));
  return true;
}

bool csv_relation_relist(Arena *arena, const CsvRelation *relation, const CsvRelation **out,
                         Error *error) {
  CsvRelation *fresh = arena_copy(arena, relation, sizeof *relation);
  const Type *columns;
  TRY(fill_files(arena, fresh, relation->schema, &columns, error));
  const Type *known = type_struct(arena, relation->schema->fields + relation->data_field_count,
                                  relation->schema->field_count - relation->data_field_count);
  *out = fresh;
  return fresh->files.count == 0 || type_equal(columns, known) ||
         error_unsupported(error, "refreshing data whose partition columns have changed");
}

const char *csv_relation_changed_file(Arena *arena, const CsvRelation *relation) {
  Listing now;
  Error ignored;
  if (!list_files(arena, relation, &now, &ignored)) return NULL;
  LIST_EACH(old, relation->files) {
    if (old_index == now.files.count) return old.path;
    const SourceFile *file = &now.files.items[old_index];
    int order = strcmp(file->path, old.path);
    if (order < 0) return file->path;
    if (order > 0 || file->size != old.size || file->modified_ms != old.modified_ms)
      return old.path;
  }
  return now.files.count > relation->files.count ? now.files.items[relation->files.count].path
                                                 : NULL;
}
