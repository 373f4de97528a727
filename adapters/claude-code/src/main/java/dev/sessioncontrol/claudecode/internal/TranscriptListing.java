package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Fills one page. It looks at every transcript, but opens only those that can be on the page. */
final class TranscriptListing {
  private static final String DOING = "listing Claude Code's conversations";
  private static final int PROJECTS_WORTH_A_THREAD = 4;
  private static final int FILES_WORTH_A_THREAD = 100;

  /** What one thread has read, and what it could not. */
  private record Share<T>(List<T> read, List<String> problems) {
    Share() {
      this(new ArrayList<>(), new ArrayList<>());
    }

    /** What was deleted since it was seen is no problem. */
    void orNameProblem(Path path, Runnable reading) {
      StoreErrors.orReport(
          reading,
          failure -> {
            if (!Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
              problems.add(failure.getMessage());
            }
          });
    }
  }

  private final PageCollector page;
  private final RowReader.Memory memory;
  private final Deadline deadline;
  private final Map<String, TranscriptFile> newestById = new HashMap<>();

  TranscriptListing(PageCollector page, RowReader.Memory memory, Deadline deadline) {
    this.page = page;
    this.memory = memory;
    this.deadline = deadline;
  }

  void fill(
      ClaudeCodeHome home,
      KeySnapshot<TranscriptFile.Place> keys,
      @Nullable SortKey after,
      int limit) {
    PinnedIds pins = PinnedIds.orUnknown(() -> Jobs.pins(home), StoreErrors.problemsOf(page));
    List<KeySnapshot.Entry<TranscriptFile.Place>> rest =
        keys.after(home.store(), after, () -> scan(home));
    // The steps grow, since a filter may pass few of the rows.
    for (int from = 0, to; from < rest.size() && !page.isFull(); from = to) {
      to = from + Math.min(rest.size() - from, Math.max(limit, from / 4));
      List<TranscriptFile.Place> wanted =
          rest.subList(from, to).stream()
              .filter(entry -> page.wants(entry.key()))
              .map(KeySnapshot.Entry::where)
              .toList();
      gather(
          Slices.read(wanted, FILES_WORTH_A_THREAD, this::rows, deadline),
          row -> page.offer(pins.mark(row)));
    }
  }

  private List<KeySnapshot.Entry<TranscriptFile.Place>> scan(ClaudeCodeHome home) {
    Projects projects = Projects.of(home);
    projects.closed().forEach(project -> page.problem(Projects.denied(project).getMessage()));
    gather(
        Slices.read(projects.open(), PROJECTS_WORTH_A_THREAD, this::files, deadline), this::keep);
    return newestById.values().stream()
        .map(file -> new KeySnapshot.Entry<>(file.key(), file.place()))
        .toList();
  }

  private <T> void gather(List<Share<T>> shares, Consumer<T> taker) {
    for (Share<T> share : shares) {
      share.read().forEach(taker);
      share.problems().forEach(page::problem);
    }
  }

  private Share<TranscriptFile> files(List<Path> projects) {
    Share<TranscriptFile> share = new Share<>();
    projects.forEach(project -> share.orNameProblem(project, () -> collect(project, share)));
    return share;
  }

  private void collect(Path project, Share<TranscriptFile> share) {
    deadline.check(DOING);
    Map<String, Path> entries = new HashMap<>();
    StoreFiles.entries(project).forEach(entry -> entries.put(StoreFiles.name(entry), entry));
    entries.forEach(
        (name, path) ->
            TranscriptFile.idIn(name)
                .ifPresent(
                    id ->
                        share.orNameProblem(
                            path,
                            () ->
                                TranscriptFile.at(path, id, entries.containsKey(id))
                                    .ifPresent(share.read()::add))));
  }

  private void keep(TranscriptFile file) {
    newestById.merge(
        file.id(), file, (one, other) -> one.key().compareTo(other.key()) <= 0 ? one : other);
  }

  private Share<SessionRow> rows(List<TranscriptFile.Place> places) {
    Share<SessionRow> share = new Share<>();
    RowReader reader = new RowReader(memory);
    for (TranscriptFile.Place place : places) {
      deadline.check(DOING);
      share.orNameProblem(
          place.path(),
          () ->
              current(place)
                  .map(reader::read)
                  .filter(RowReader.Stored::listed)
                  .ifPresent(stored -> share.read().add(stored.row())));
    }
    return share;
  }

  /** What an earlier page saw of a file is too old to use. */
  private Optional<TranscriptFile> current(TranscriptFile.Place place) {
    return Optional.ofNullable(newestById.get(place.id())).or(place::look);
  }
}
