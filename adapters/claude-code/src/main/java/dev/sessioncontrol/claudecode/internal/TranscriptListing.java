package dev.sessioncontrol.claudecode.internal;

import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.PageCollector;
import dev.sessioncontrol.spi.SortKey;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.store.KeySnapshot;
import dev.sessioncontrol.support.internal.store.KeyWindow;
import dev.sessioncontrol.support.internal.store.PageRequest;
import dev.sessioncontrol.support.internal.store.PinnedIds;
import dev.sessioncontrol.support.internal.store.Slices;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Fills one page. It looks at every transcript, but opens only those that can be on the page. */
final class TranscriptListing {
  private static final String DOING = "listing Claude Code's conversations";
  private static final int PROJECTS_WORTH_A_THREAD = 4;
  private static final int FILES_WORTH_A_THREAD = 100;
  private static final int MOST_SEEN = 4_096;

  /** What one thread has read, and what it could not. */
  private record Share(List<Found> rows, List<String> problems) {}

  private record Found(SessionRow row, TranscriptFile file) {}

  private final PageRequest request;
  private final PageCollector page;
  private final RowReader.Memory memory;
  private final TranscriptUsage usage;

  // What this page's scan saw of a small store, which saves a second look at each file.
  private final Map<String, TranscriptFile> seenById = new ConcurrentHashMap<>();
  private final Set<String> seenFolders = ConcurrentHashMap.newKeySet();

  TranscriptListing(PageRequest request, RowReader.Memory memory, TranscriptUsage usage) {
    this.request = request;
    this.page = request.page();
    this.memory = memory;
    this.usage = usage;
  }

  /** A key leads to its project's folder, which many share. */
  void fill(ClaudeCodeHome home, KeySnapshot<Path> keys) {
    PinnedIds pins = PinnedIds.orUnknown(() -> Jobs.pins(home), request::report);
    keys.fillInSteps(
        request,
        home.store(),
        found -> scan(home, found),
        step -> {
          for (Share share :
              Slices.read(step, FILES_WORTH_A_THREAD, this::rows, request.deadline())) {
            for (Found found : share.rows()) {
              page.offer(pins.mark(found.row()), new TranscriptContent(found.file(), usage));
            }
            share.problems().forEach(page::problem);
          }
        });
  }

  private void scan(ClaudeCodeHome home, KeyWindow.Sink<Path> found) {
    Projects projects = Projects.of(home);
    projects.closed().forEach(project -> found.report(Projects.denied(project)));
    Slices.read(
            projects.open(), PROJECTS_WORTH_A_THREAD, some -> scan(some, found), request.deadline())
        .forEach(problems -> problems.forEach(found::problem));
  }

  /** Returns what could not be read. */
  private List<String> scan(List<Path> projects, KeyWindow.Sink<Path> found) {
    List<String> problems = new ArrayList<>();
    for (Path project : projects) {
      request.deadline().check(DOING);
      Consumer<Path> look =
          path ->
              orNameProblem(
                  path, problems, () -> see(path).ifPresent(key -> found.add(key, project)));
      orNameProblem(project, problems, () -> StoreFiles.forEachEntry(project, look));
    }
    return problems;
  }

  /** Looks at an entry of a project's folder, and returns its key if it is a transcript. */
  private Optional<SortKey> see(Path path) {
    String name = StoreFiles.name(path);
    Optional<TranscriptFile> file = TranscriptFile.at(path, name, id -> false);
    if (file.isEmpty()) {
      usage.hidden.noteIfSubagent(path, name);
      if (seenFolders.size() < MOST_SEEN && Refs.isUuid(name)) {
        seenFolders.add(name);
      }
    } else if (seenById.size() < MOST_SEEN) {
      seenById.put(file.get().id(), file.get());
    }
    return file.map(TranscriptFile::key);
  }

  private Share rows(List<KeyWindow.Entry<Path>> entries) {
    Share share = new Share(new ArrayList<>(), new ArrayList<>());
    RowReader reader = new RowReader(memory);
    for (KeyWindow.Entry<Path> entry : entries) {
      request.deadline().check(DOING);
      // Of several copies, the newest counts.
      if (entry.copies().isEmpty() || entry.copies().get(0).key().compareTo(entry.key()) >= 0) {
        Optional<TranscriptFile> seen = seen(entry);
        Path path = seen.map(TranscriptFile::path).orElseGet(() -> pathOf(entry));
        orNameProblem(
            path,
            share.problems(),
            () ->
                seen.or(() -> TranscriptFile.at(path))
                    .flatMap(file -> row(file, reader))
                    .ifPresent(share.rows()::add));
      }
    }
    return share;
  }

  private Optional<Found> row(TranscriptFile file, RowReader reader) {
    RowReader.Stored stored = reader.read(file);
    if (!stored.listed()) {
      usage.hidden.note(file.path());
      return Optional.empty();
    }
    return Optional.of(new Found(stored.row(), file));
  }

  private Optional<TranscriptFile> seen(KeyWindow.Entry<Path> entry) {
    String id = entry.key().ref().id();
    boolean isSure = entry.copies().isEmpty() && seenFolders.size() < MOST_SEEN;
    return Optional.ofNullable(isSure ? seenById.get(id) : null)
        .map(file -> seenFolders.contains(id) ? file.withFolder() : file);
  }

  private static Path pathOf(KeyWindow.Entry<Path> entry) {
    return entry.where().resolve(entry.key().ref().id() + TranscriptFile.SUFFIX);
  }

  /** What was deleted since it was seen is no problem. */
  private static void orNameProblem(Path path, List<String> problems, Runnable reading) {
    StoreErrors.orReport(
        reading,
        failure -> {
          if (!Files.notExists(path, LinkOption.NOFOLLOW_LINKS)) {
            problems.add(failure.getMessage());
          }
        });
  }
}
