// Resolves paths and expands globs.
#include "csv/paths.h"

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "base/host.h"
#include "base/text.h"
#include "csv/conditions.h"

bool path_resolve(Arena *arena, const char *cwd, const char *written, const char **out,
                  Error *error) {
  if (!*written)
    return error_raise(error, ERR_OPTION, "Can not create a Path from an empty string");
  bool has_scheme = strstr(written, ":/") && strcspn(written, ":") < strcspn(written, "/");
  if (has_scheme && strncmp(written, "file:", 5) != 0) {
    return error_unsupported(error, "files outside the working folder, such as %s", written);
  }
  *out = path_absolute(arena, cwd, written);
  return true;
}

const char *path_join(Arena *arena, const char *folder, const char *name) {
  return arena_printf(arena, "%s/%s", strcmp(folder, "/") == 0 ? "" : folder, name);
}

bool path_is_within(const char *path, const char *folder) {
  size_t length = strcmp(folder, "/") == 0 ? 0 : strlen(folder);
  return strncmp(path, folder, length) == 0 && (path[length] == '/' || path[length] == 0);
}

NameList path_children(Arena *arena, const char *folder) {
  Buffer *listed = buffer_new(arena);
  NameList names = {0};
  if (!host_folder_list(folder, listed)) return names;
  for (size_t at = 0; at < listed->length; at += strlen(listed->data + at) + 1) {
    LIST_PUSH(arena, names, listed->data + at);
  }
  names_sort(names);
  return names;
}

// fnmatch lacks {a,b}, so each choice is tried in turn.
bool glob_matches(Arena *arena, const char *glob, const char *name) {
  const char *close = strchr(glob, '}'), *open = close;
  while (open && open > glob && *open != '{') open--;
  if (!open || *open != '{') return fnmatch(glob, name, 0) == 0;
  for (const char *choice = open + 1; choice <= close; choice += strcspn(choice, ",}") + 1) {
    const char *chosen = arena_printf(arena, "%.*s%.*s%s", (int)(open - glob), glob,
                                      (int)strcspn(choice, ",}"), choice, close + 1);
    if (glob_matches(arena, chosen, name)) return true;
  }
  return false;
}

NameList glob_expand(Arena *arena, const char *glob) {
  NameList found = {0};
  LIST_PUSH(arena, found, "/");
  for (size_t length; *(glob += strspn(glob, "/")); glob += length) {
    const char *part = arena_substring(arena, glob, length = strcspn(glob, "/"));
    NameList folders = found;
    found = (NameList){0};
    LIST_EACH(folder, folders) {
      HostStat stat;
      if (glob_is_one(part)) {
        NameList children = path_children(arena, folder);
        LIST_EACH(name, children) {
          if (glob_matches(arena, part, name))
            LIST_PUSH(arena, found, path_join(arena, folder, name));
        }
      } else if (host_file_stat(path_join(arena, folder, part), &stat) != HOST_MISSING) {
        LIST_PUSH(arena, found, path_join(arena, folder, part));
      }
    }
  }
  return found;
}

const char *path_escape(Arena *arena, Str text) {
  Buffer name = {0};
  for (uint32_t i = 0; i < text.length; i++) {
    unsigned char c = (unsigned char)text.bytes[i];
    if (c < ' ' || strchr("\"#%'*/:=?\\\x7f{[]^", c)) {
      buffer_printf(&name, "%%%02X", c);
    } else {
      buffer_char(&name, (char)c);
    }
  }
  return buffer_finish(&name, arena);
}

const char *path_unescape(Arena *arena, Str text) {
  char *name = arena_substring(arena, text.bytes, text.length), *end = name;
  for (const char *at = name; *at; at++) {
    if (*at == '%' && isxdigit((unsigned char)at[1]) && isxdigit((unsigned char)at[2])) {
      *end++ = (char)strtol((char[]){at[1], at[2], 0}, NULL, 16);
      at += 2;
    } else {
      *end++ = *at;
    }
  }
  *end = 0;
  return name;
}

static int compare_names(const void *a, const void *b) {
  return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void names_sort(NameList names) {
  if (names.count) qsort(names.items, (size_t)names.count, sizeof *names.items, compare_names);
}
