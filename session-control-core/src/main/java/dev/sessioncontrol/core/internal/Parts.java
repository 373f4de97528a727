package dev.sessioncontrol.core.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.internal.BackupShelf;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.PartCollector;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** What an adapter says that one conversation is made of. */
final class Parts implements PartCollector {
  private final SessionRow row;
  private final List<BackupShelf.Source> sources = new ArrayList<>();
  private final Set<SessionRef> children = new LinkedHashSet<>();
  private final Set<String> notRestored = new LinkedHashSet<>();
  private final Set<String> obstacles = new LinkedHashSet<>();
  private final Map<String, String> stamps = new TreeMap<>();

  Parts(SessionRow row) {
    this.row = row;
  }

  @Override
  public void file(String name, Path file) {
    BasicFileAttributes now;
    try {
      now = Files.readAttributes(file, BasicFileAttributes.class);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
    if (!now.isRegularFile()) {
      notRestored(file + " is not an ordinary file, and is not in the backup.");
      return;
    }
    add(
        new BackupShelf.Source(name, now.lastModifiedTime().toInstant(), out -> copy(file, out)),
        now.size() + " " + now.lastModifiedTime());
  }

  @Override
  public void content(String name, String stamp, Content content) {
    add(new BackupShelf.Source(name, null, content), stamp);
  }

  @Override
  public void child(SessionRef child) {
    children.add(child);
  }

  @Override
  public void notRestored(String message) {
    notRestored.add(message);
  }

  @Override
  public void notRestorable(String why) {
    obstacles.add(why);
  }

  Set<String> obstacles() {
    return obstacles;
  }

  List<BackupShelf.Source> sources() {
    return sources;
  }

  Set<SessionRef> children() {
    return children;
  }

  /** Returns text that changes when the conversation does. */
  String stamp() {
    return List.of(
            row.ref(),
            row.updatedAt(),
            row.title(),
            row.cwd(),
            row.archived(),
            row.pinned(),
            row.sizeBytes(),
            stamps)
        .toString();
  }

  BackupShelf.Member toMember(StoreReader reader) {
    return new BackupShelf.Member(
        row, sources, List.copyOf(notRestored), () -> reader.entries(row));
  }

  private void add(BackupShelf.Source source, String stamp) {
    if (stamps.put(source.name(), stamp) != null) {
      throw new IllegalArgumentException("The part " + source.name() + " was given twice.");
    }
    sources.add(source);
  }

  private static void copy(Path file, OutputStream out) throws IOException {
    InputStream opened;
    try {
      opened = Files.newInputStream(file);
    } catch (IOException e) {
      throw unreadable(file, e);
    }
    try (InputStream in = opened) {
      in.transferTo(out);
    }
  }

  private static SessionControlException unreadable(Path file, IOException cause) {
    return Checks.failure(
        Reason.STORE_UNREADABLE, "Cannot copy " + file + ": " + FileErrors.why(cause) + ".", cause);
  }
}
