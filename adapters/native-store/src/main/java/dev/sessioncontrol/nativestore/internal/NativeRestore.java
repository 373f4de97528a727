package dev.sessioncontrol.nativestore.internal;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Observation;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.backup.FileRestore;
import dev.sessioncontrol.support.internal.backup.PutBack;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Puts a conversation's files back, holding the store's lock from first look to last. */
final class NativeRestore extends FileRestore<NativeHome> {
  private final Layout layout = home.layout();
  private final Set<Path> absent = new LinkedHashSet<>();
  private @Nullable StoreLock lock;

  NativeRestore(Change<NativeHome> change, BackupContents backup) {
    super(
        change,
        backup,
        new PutBack(
            change.home().layout().root(),
            backup,
            (row, part) -> isOwn(change.home().layout(), row, part)));
  }

  /** Names the meta first: as when it is created, no text is ever stored without being listed. */
  static void nameParts(Layout layout, String name, PartCollector parts) {
    List<Family.Member> members =
        Family.read(layout, name, new FileNames(layout).extending(name)).metaLast();
    for (int i = members.size() - 1; i >= 0; i--) {
      FileParts.add(parts, layout.root(), members.get(i).path());
    }
  }

  private static boolean isOwn(Layout layout, SessionRow row, String part) {
    String name = row.ref().id();
    String file = part.replaceFirst("^archived/", "").split("/", -1)[0];
    return file.startsWith(name + ".")
        && new Ownership(layout)
            .ownerOf(file)
            .filter(owner -> owner.length() > name.length() && layout.hasMeta(owner))
            .isEmpty()
        && (file.equals(name + Layout.TRANSCRIPT)
            || Ownership.ownerBySuffix(file).orElse(name).equals(name));
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return Optional.empty();
  }

  @Override
  protected Optional<Observation.Builder> look(SessionRow kept, Deadline deadline) {
    if (lock == null && !change.batch().dryRun()) {
      lock = StoreLock.acquire(layout, deadline);
    }
    for (Path file : files.files(kept.ref())) {
      for (Path each = file; each != null && !StoreFiles.exists(each); each = each.getParent()) {
        absent.add(each);
      }
    }
    Family family = Family.read(layout, kept.ref().id(), List.of());
    return family.isEmpty()
        ? Optional.empty()
        : Optional.of(NativeAttempt.describe(family, Meta.of(family)));
  }

  @Override
  protected Receipt takeUp(Snapshot before, Deadline deadline) {
    try {
      for (Path added : absent.stream().filter(StoreFiles::exists).toList()) {
        Handover.toOwnerOf(layout.root(), added);
      }
      return Receipt.ok();
    } catch (IOException e) {
      return Receipt.lost(WriteErrors.cannotWrite(layout, e, Effect.UNKNOWN));
    }
  }

  @Override
  public void close() {
    if (lock != null) {
      lock.close();
    }
  }
}
