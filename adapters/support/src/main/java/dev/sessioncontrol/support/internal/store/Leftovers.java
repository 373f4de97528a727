package dev.sessioncontrol.support.internal.store;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.Refs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;

/**
 * Tells of what a harness keeps of a conversation where its delete does not reach. A place that
 * cannot be read is named too, and stops no delete.
 *
 * @param batch with it, a file that all conversations share is read once for all its items
 */
public record Leftovers(String harness, Snapshot.Builder snapshot, Batch batch) {
  public Leftovers(String harness, Snapshot.Builder snapshot) {
    this(harness, snapshot, Batch.ofPlans(1));
  }

  /** Names a file or folder, unless it is absent or empty. */
  public void ifFilled(Path place, String what) {
    Predicate<BasicFileAttributes> isFilled =
        found -> found.isDirectory() ? !StoreFiles.entries(place).isEmpty() : found.size() > 0;
    nameIf(place, what, () -> StoreFiles.stat(place).filter(isFilled).isPresent());
  }

  /**
   * Names what a conversation's folder leads to if it is a link, of which a delete removes only the
   * link.
   */
  public void ifLinked(Path folder) {
    if (Files.isSymbolicLink(folder)) {
      ifFilled(Folders.real(folder), "the files that its link leads to");
    }
  }

  /** Names a file that all conversations share, if it has this one's id. */
  public void ifMentions(Path file, String id, String what) {
    nameIf(file, what, () -> StoreFiles.exists(file) && mentions(file, id));
  }

  /** Names a log that all conversations share, if it has this label, this id and a space. */
  public void ifLogs(Path log, String label, String id, String what) {
    nameIf(log, what, () -> StoreFiles.exists(log) && logs(log, label, id));
  }

  private void nameIf(Path place, String what, BooleanSupplier holdsSome) {
    StoreErrors.orReport(
        () -> {
          if (holdsSome.getAsBoolean()) {
            name("keeps", what, place);
          }
        },
        unreadable -> name("may keep", what, place));
  }

  private void name(String keeps, String what, Path place) {
    snapshot.notice(Notice.COPY_REMAINS, "%s %s %s in %s.".formatted(harness, keeps, what, place));
  }

  private boolean mentions(Path file, String id) {
    if (batch.size() > 1 && Refs.isUuid(id)) {
      return batch.once(MentionedIds.class, file, () -> new MentionedIds(file)).contains(id);
    }
    return contains(file, id);
  }

  private boolean logs(Path log, String label, String id) {
    if (batch.size() > 1 && MentionedIds.canFind(label, id)) {
      return batch
          .once(MentionedIds.class, List.of(log, label), () -> new MentionedIds(log, label))
          .contains(id);
    }
    return contains(log, label + id + " ");
  }

  private static boolean contains(Path file, String text) {
    return JsonLines.read(file, lines -> lines.contains(new JsonLines.Line(0, lines.size()), text));
  }
}
