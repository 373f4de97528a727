package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Fills one page. It looks at every transcript, but opens only those that can be on the page. */
final class Listing {
  private static final String DOING = "listing Claude Code's conversations";

  private final PageCollector page;
  private final RowReader rows;
  private final Deadline deadline;
  private final Map<String, TranscriptFile> newestById = new HashMap<>();

  Listing(PageCollector page, RowReader rows, Deadline deadline) {
    this.page = page;
    this.rows = rows;
    this.deadline = deadline;
  }

  void fill(ClaudeCodeHome home, KeySnapshot<TranscriptFile.Place> keys, @Nullable SortKey after) {
    keys.fill(
        page,
        home.projects(),
        after,
        () -> scan(home),
        place -> {
          deadline.check(DOING);
          orNameProblem(place.path(), () -> current(place).ifPresent(this::offer));
        });
  }

  private List<KeySnapshot.Entry<TranscriptFile.Place>> scan(ClaudeCodeHome home) {
    Projects projects = Projects.of(home);
    projects.closed().forEach(project -> page.problem(Projects.denied(project).getMessage()));
    projects.open().forEach(project -> orNameProblem(project, () -> collect(project)));
    return newestById.values().stream()
        .map(file -> new KeySnapshot.Entry<>(file.key(), file.place()))
        .toList();
  }

  /** What an earlier page saw of a file is too old to use. */
  private Optional<TranscriptFile> current(TranscriptFile.Place place) {
    return Optional.ofNullable(newestById.get(place.id())).or(place::look);
  }

  private void collect(Path project) {
    deadline.check(DOING);
    Map<String, Path> entries = new HashMap<>();
    StoreFiles.entries(project).forEach(entry -> entries.put(StoreFiles.name(entry), entry));
    entries.forEach(
        (name, path) -> {
          if (name.endsWith(TranscriptFile.SUFFIX)) {
            String id = name.substring(0, name.length() - TranscriptFile.SUFFIX.length());
            if (Refs.isUuid(id)) {
              orNameProblem(
                  path,
                  () -> TranscriptFile.at(path, id, entries.containsKey(id)).ifPresent(this::keep));
            }
          }
        });
  }

  private void keep(TranscriptFile file) {
    newestById.merge(
        file.id(), file, (one, other) -> one.key().compareTo(other.key()) <= 0 ? one : other);
  }

  private void offer(TranscriptFile file) {
    RowReader.Stored stored = rows.read(file);
    if (stored.listed()) {
      page.offer(stored.row());
    }
  }

  /** What was deleted since it was seen is no problem. */
  private void orNameProblem(Path path, Runnable read) {
    StoreErrors.orReport(
        read,
        failure -> {
          if (!Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
            page.problem(failure.getMessage());
          }
        });
  }
}
