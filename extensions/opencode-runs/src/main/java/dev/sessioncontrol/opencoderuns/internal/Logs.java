package dev.sessioncontrol.opencoderuns.internal;

import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.host.internal.files.Lines;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.opencoderuns.Run;
import dev.sessioncontrol.opencoderuns.RunSelector;
import dev.sessioncontrol.support.internal.store.StoreErrors;
import dev.sessioncontrol.support.internal.store.StoreFiles;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Consumer;

/**
 * Hands over what a run has put out, line by line.
 *
 * @param follows whether to wait for more for as long as the run works
 */
public record Logs(Workplace workplace, boolean follows, Consumer<String> lines) {
  private static final Duration POLL = Duration.ofMillis(200);
  private static final int LONGEST_LINE = 16 << 20;

  public void read(RunSelector selector) {
    SavedRun saved = new Finder(workplace).find(selector).saved();
    Run run = saved.run();
    if (run.logPath().isPresent()) {
      readFile(run.logPath().get(), saved);
    } else if (workplace.client(run.url(), workplace.step()) instanceof RunsClient2 client) {
      readMessages(client, saved);
    } else {
      throw SessionControlException.of(
          Reason.NOT_FOUND,
          "The run of %s was given no command, so it has no log. Its conversation is %s."
              .formatted(Text.quoted(run.branch()), run.session()));
    }
  }

  private void readFile(Path log, SavedRun saved) {
    try (Lines file = new Lines(new Growing(StoreFiles.open(log), saved), LONGEST_LINE)) {
      for (String line = file.next(); line != null; line = file.next()) {
        handOver(line);
      }
    } catch (IOException e) {
      throw StoreErrors.unreadable(log, e);
    }
  }

  private void readMessages(RunsClient2 client, SavedRun saved) {
    MessageLog log = new MessageLog(client, saved.run().session(), this::handOver);
    while (follows && client.isWorking(saved, workplace.step())) {
      log.readFinished(workplace::step);
      pause();
    }
    log.readRest(workplace::step);
  }

  private void handOver(String line) {
    lines.accept(Text.withoutColours(line));
  }

  private void pause() {
    workplace.step().pause(POLL, "following a run's log");
  }

  /** A driver's log. If it is followed, it does not end before the driver has. */
  private final class Growing extends FilterInputStream {
    private final SavedRun saved;

    Growing(InputStream in, SavedRun saved) {
      super(in);
      this.saved = saved;
    }

    @Override
    public int read(byte[] buffer, int offset, int length) throws IOException {
      while (true) {
        // In this order: a driver that has ended by now has also written its last line.
        boolean mayGrow = follows && saved.liveDriver().isPresent();
        int count = super.read(buffer, offset, length);
        if (count >= 0 || !mayGrow) {
          return count;
        }
        pause();
      }
    }
  }
}
