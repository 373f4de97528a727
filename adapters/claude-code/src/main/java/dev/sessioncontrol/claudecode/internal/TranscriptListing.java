package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.PageRequest;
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
import java.util.function.Function;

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

  private record Found(SessionRow row, TranscriptFile file) {}

  private final PageRequest request;
  private final PageCollector page;
  private final RowReader.Memory memory;
  private final TranscriptUsage usage;
  private final Map<String, TranscriptFile> newestById = new HashMap<>();

  TranscriptListing(PageRequest request, RowReader.Memory memory, TranscriptUsage usage) {
    this.request = request;
    this.page = request.page();
    this.memory = memory;
    this.usage = usage;
  }

  void fill(ClaudeCodeHome home, KeySnapshot<Path> keys) {
    PinnedIds pins = PinnedIds.orUnknown(() -> Jobs.pins(home), request::report);
    List<KeySnapshot.Entry<Path>> rest =
        keys.after(home.store(), request.after(), () -> scan(home));
    // The steps grow, since a filter may pass few of the rows.
    for (int from = 0, to; from < rest.size() && !page.isFull(); from = to) {
      to = from + Math.min(rest.size() - from, Math.max(request.query().limit(), from / 4));
      List<KeySnapshot.Entry<Path>> wanted =
          rest.subList(from, to).stream().filter(entry -> page.wants(entry.key())).toList();
      gather(
          wanted,
          FILES_WORTH_A_THREAD,
          this::rows,
          found -> page.offer(pins.mark(found.row()), new TranscriptContent(found.file(), usage)));
    }
  }

  private List<KeySnapshot.Entry<Path>> scan(ClaudeCodeHome home) {
    Projects projects = Projects.of(home);
    projects.closed().forEach(project -> request.report(Projects.denied(project)));
    gather(projects.open(), PROJECTS_WORTH_A_THREAD, this::files, this::keep);
    return newestById.values().stream()
        .map(file -> new KeySnapshot.Entry<>(file.key(), file.path()))
        .toList();
  }

  /** Reads on several threads, and hands on what they found on this one. */
  private <T, R> void gather(
      List<T> items, int worthAThread, Function<List<T>, Share<R>> reader, Consumer<R> taker) {
    for (Share<R> share : Slices.read(items, worthAThread, reader, request.deadline())) {
      share.read().forEach(taker);
      share.problems().forEach(page::problem);
    }
  }

  private Share<TranscriptFile> files(List<Path> projects) {
    Share<TranscriptFile> share = new Share<>();
    for (Path project : projects) {
      request.deadline().check(DOING);
      Map<String, Path> byName = new HashMap<>();
      share.orNameProblem(
          project,
          () ->
              StoreFiles.entries(project).forEach(path -> byName.put(StoreFiles.name(path), path)));
      usage.hidden.noteSubagentsAmong(byName);
      byName.forEach(
          (name, path) ->
              share.orNameProblem(
                  path,
                  () ->
                      TranscriptFile.at(path, name, byName::containsKey)
                          .ifPresent(share.read()::add)));
    }
    return share;
  }

  private void keep(TranscriptFile file) {
    newestById.merge(
        file.id(), file, (one, other) -> one.key().compareTo(other.key()) <= 0 ? one : other);
  }

  private Share<Found> rows(List<KeySnapshot.Entry<Path>> entries) {
    Share<Found> share = new Share<>();
    RowReader reader = new RowReader(memory);
    for (KeySnapshot.Entry<Path> entry : entries) {
      request.deadline().check(DOING);
      share.orNameProblem(
          entry.where(),
          () ->
              current(entry)
                  .ifPresent(
                      file -> {
                        RowReader.Stored stored = reader.read(file);
                        if (stored.listed()) {
                          share.read().add(new Found(stored.row(), file));
                        } else {
                          usage.hidden.note(file.path());
                        }
                      }));
    }
    return share;
  }

  /** What an earlier page saw of a file is too old to use. */
  private Optional<TranscriptFile> current(KeySnapshot.Entry<Path> entry) {
    return Optional.ofNullable(newestById.get(entry.key().ref().id()))
        .or(() -> TranscriptFile.at(entry.where()));
  }
}
