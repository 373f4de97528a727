package dev.sessioncontrol.nativestore.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Notice;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.Frames;
import dev.sessioncontrol.host.internal.files.StateFiles;
import dev.sessioncontrol.internal.ShellWords;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.spi.Snapshot;
import dev.sessioncontrol.spi.Trace;
import dev.sessioncontrol.support.internal.Json;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Copies a transcript, whole or up to a prompt, into a new conversation. */
final class NativeFork extends AbstractAttempt<NativeHome> {
  private static final int LONGEST_LINE = 64 * 1024 * 1024;

  private final Layout layout = home.layout();
  private final FileOperations files;
  private final ForkSource source;
  private final String name = NativeIds.fresh();

  NativeFork(Change<NativeHome> change, ForkSource source, FileOperations files) {
    super(change);
    this.source = source;
    this.files = files;
    source.requireWholeTurns();
  }

  @Override
  public Optional<String> version(Deadline deadline) {
    return Optional.empty();
  }

  @Override
  protected Door door() {
    return Door.of(
        "supercode store fork " + ShellWords.quote(change.id()),
        (halfway, deadline) -> write(deadline));
  }

  @Override
  protected void observe(Snapshot.Builder snapshot, Deadline deadline) {
    if (Family.read(layout, change.id(), List.of()).members().size() > 2) {
      snapshot.notice(
          Notice.NOT_COPIED,
          "The fork has the transcript alone, and none of supercode's side files.");
    }
  }

  @Override
  protected void readBack(
      Snapshot before, Receipt receipt, Snapshot.Builder snapshot, Deadline deadline) {
    Family fork = Family.read(layout, name, List.of());
    if (!fork.isEmpty()) {
      snapshot.add(NativeAttempt.describe(fork, Meta.of(fork)).build());
    }
  }

  private Receipt write(Deadline deadline) {
    SessionRef ref = NativeIds.ref(name);
    String title = change.mutation().title().or(source.row()::title).orElse("");
    Meta meta = Meta.fresh(name, source.row().cwd().map(StoreFiles::path).orElse(null));
    try (StoreLock lock = StoreLock.acquire(layout, deadline)) {
      Path from =
          Family.read(layout, change.id(), List.of())
              .member(Layout.TRANSCRIPT)
              .orElseThrow(() -> Refs.gone(source.row().ref()))
              .path();
      lock.replace(
          files,
          layout.file(Trace.Place.ACTIVE, name + Layout.META),
          meta.with(name, title, Trace.Place.ACTIVE));
      Path transcript = layout.file(Trace.Place.ACTIVE, name + Layout.TRANSCRIPT);
      StateFiles.add(transcript, Instant.now(), out -> copy(from, out, deadline));
      Handover.toOwnerOf(layout.root(), transcript);
      return Receipt.ok(ref);
    } catch (IOException e) {
      SessionControlException failure = WriteErrors.cannotWrite(layout, e, Effect.UNKNOWN);
      return Receipt.refused(failure.reason(), failure.getMessage()).creating(ref);
    } catch (SessionControlException e) {
      return Receipt.refused(e.reason(), e.getMessage()).creating(ref);
    }
  }

  private void copy(Path from, OutputStream out, Deadline deadline) throws IOException {
    try (InputStream in = StoreFiles.open(from)) {
      if (source.messagesLeftOut() == 0) {
        in.transferTo(out);
        return;
      }
      Frames lines = new Frames(in);
      long prompts = 0;
      for (Optional<byte[]> line = lines.next(() -> LONGEST_LINE);
          line.isPresent();
          line = lines.next(() -> LONGEST_LINE)) {
        deadline.check("copying a transcript");
        prompts += ChatMessages.prompts(Json.parse(new String(line.get(), UTF_8)));
        if (prompts > source.promptsKept()) {
          return;
        }
        out.write(line.get());
      }
    }
  }
}
