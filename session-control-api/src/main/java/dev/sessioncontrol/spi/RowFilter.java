package dev.sessioncontrol.spi;

import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Text;
import java.io.File;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The filters of a query that do not concern a row's position. */
final class RowFilter implements Predicate<SessionRow> {
  private final SessionQuery query;
  private final @Nullable String search;
  private final @Nullable Path cwd;
  private final @Nullable Path under;
  private final Map<String, Boolean> folderMatches = new HashMap<>();

  RowFilter(SessionQuery query) {
    this.query = query;
    this.search = query.search().map(Text::fold).orElse(null);
    this.cwd = query.cwd().map(Folders::real).orElse(null);
    this.under = query.under().map(Folders::real).orElse(null);
  }

  @Override
  public boolean test(SessionRow row) {
    return (query.state() == SessionQuery.State.ALL
            || row.archived() == (query.state() == SessionQuery.State.ARCHIVED))
        && (query.children() || row.parent().isEmpty())
        && (query.profile().isEmpty() || query.profile().equals(row.ref().profile()))
        && (search == null || Text.fold(row.title().orElse("")).contains(search))
        && ((cwd == null && under == null && !query.missingCwd())
            || folderMatches.computeIfAbsent(row.cwd().orElse(""), this::matchesFolder));
  }

  private boolean matchesFolder(String recorded) {
    try {
      Path folder = Path.of(recorded);
      if (!folder.isAbsolute()) {
        return false;
      }
      if (query.missingCwd() && !Folders.isGone(folder)) {
        return false;
      }
      Path real = Folders.real(folder);
      return (cwd == null || real.equals(cwd)) && (under == null || real.startsWith(under));
    } catch (InvalidPathException e) {
      // The locale cannot spell this folder, though it can spell the one asked for.
      return cwd == null && !query.missingCwd() && recorded.startsWith(under + File.separator);
    }
  }
}
