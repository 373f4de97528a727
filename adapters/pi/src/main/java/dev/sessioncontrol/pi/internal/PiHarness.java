package dev.sessioncontrol.pi.internal;

import dev.sessioncontrol.HarnessInfo;
import dev.sessioncontrol.ResumeCommand;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.BackupContents;
import dev.sessioncontrol.spi.ConversationReader;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.ForkSource;
import dev.sessioncontrol.spi.HarnessContext;
import dev.sessioncontrol.spi.PartCollector;
import dev.sessioncontrol.support.internal.Refs;
import dev.sessioncontrol.support.internal.backup.FileParts;
import dev.sessioncontrol.support.internal.harness.AbstractHarness;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.HarnessProgram;
import dev.sessioncontrol.support.internal.harness.StoreAddress;
import dev.sessioncontrol.support.internal.store.PageRequest;
import java.nio.file.Path;
import java.util.Optional;

/** Joins pi's store and its doors. */
public final class PiHarness extends AbstractHarness<PiHome> {
  private final PiStore store = new PiStore();

  /** The version is taken from pi's package, because 0.73 prints none to a pipe. */
  public PiHarness(HarnessContext context) {
    super(
        HarnessProgram.ofPackage(
            context, "pi", name -> name.endsWith("/pi-coding-agent"), PiHome.HOME_VARIABLE),
        PiHome.HOME_VARIABLE);
  }

  @Override
  public SessionRef validate(SessionRef ref) {
    return Refs.check(
        ref,
        SessionFile::isId,
        "a UUID, or letters and digits with dots, hyphens and underscores between them");
  }

  @Override
  protected Optional<PiHome> locate(StoreAddress address) {
    return PiHome.locate(context, address.localHome());
  }

  @Override
  protected Optional<SessionRow> findIn(PiHome home, SessionRef ref, Deadline deadline) {
    return store.fileOf(home, ref.id(), deadline).map(file -> store.row(file, deadline));
  }

  @Override
  protected void listIn(PiHome home, PageRequest request) {
    store.list(home, request);
  }

  @Override
  protected Optional<Attempt> attempt(Change<PiHome> change, Deadline deadline) {
    return Optional.of(new PiRename(change));
  }

  @Override
  protected Optional<Attempt> fork(Change<PiHome> change, ForkSource source, Deadline deadline) {
    return Optional.of(new PiFork(change, source));
  }

  @Override
  protected Optional<Attempt> restore(
      Change<PiHome> change, BackupContents backup, Deadline deadline) {
    return Optional.of(new PiRestore(change, backup));
  }

  @Override
  protected void partsIn(PiHome home, SessionRow row, PartCollector parts, Deadline deadline) {
    FileParts.add(parts, home.store(), fileOf(home, row, deadline));
  }

  @Override
  protected void probeDoors(HarnessInfo.Builder info, Deadline deadline) {
    probeAllButRestore(info, deadline);
  }

  @Override
  protected ConversationReader conversationIn(PiHome home, SessionRow row, Deadline deadline) {
    return PiTranscript.open(fileOf(home, row, deadline));
  }

  /** It names the file: pi takes an id for a prefix, and offers to fork from another folder. */
  @Override
  protected ResumeCommand.Builder resumeIn(PiHome home, SessionRow row, Deadline deadline) {
    return program.locate().resume(row, "--session", fileOf(home, row, deadline).toString());
  }

  private Path fileOf(PiHome home, SessionRow row, Deadline deadline) {
    return store
        .fileOf(home, row.ref().id(), deadline)
        .orElseThrow(() -> Refs.gone(row.ref()))
        .path();
  }
}
