package dev.sessioncontrol.hermes.internal;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.host.internal.files.FileErrors;
import dev.sessioncontrol.host.internal.threads.Log;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Receipt;
import dev.sessioncontrol.support.internal.harness.AbstractAttempt;
import dev.sessioncontrol.support.internal.harness.Change;
import dev.sessioncontrol.support.internal.harness.Door;
import dev.sessioncontrol.support.internal.http.Http;
import java.io.IOException;
import java.util.Optional;

/**
 * What a restore and a fork share: they send sessions to a dashboard's import, one request each,
 * and are proven from the database, which alone shows all of a conversation's messages.
 */
abstract class ImportAttempt extends AbstractAttempt<HermesHome> {
  /** A request that did not succeed, which ends the sending. */
  private static final class Stopped extends IOException {
    private static final long serialVersionUID = 1L;
  }

  private final Dashboard dashboard;
  private Receipt last = Receipt.ok();

  /** The newest session that has arrived, or may have. */
  private Optional<String> reached = Optional.empty();

  ImportAttempt(Change<HermesAddress> change, Http http) {
    super(change.in(local(change.home())));
    this.dashboard = change.home().dashboard(http, change.home().profile());
  }

  private static HermesHome local(HermesAddress address) {
    if (address.isRemote()) {
      throw Checks.badArgument(
          "A fork or a restore is proven from this machine's store, but baseUrl names another"
              + " machine. Make the change there.");
    }
    return address.requireLocal();
  }

  /** Gives the sink each session that is to be imported, oldest first. */
  abstract void sessions(Chain.Sink sink, Deadline deadline) throws IOException;

  /** Refuses a dashboard that would import into another home than the one that is read. */
  final void checkDashboard(Deadline deadline) {
    dashboard.checkServes(home.folder(), deadline);
  }

  @Override
  public final Optional<String> version(Deadline deadline) {
    return dashboard.version(change.batch(), deadline);
  }

  @Override
  protected final Door door() {
    return Door.of(dashboard.narrateImport(), (halfway, deadline) -> sendAll(deadline));
  }

  private Receipt sendAll(Deadline deadline) {
    try {
      sessions(session -> send(session, deadline), deadline);
    } catch (Stopped e) {
      Log.debug("An import has stopped: " + last, e);
    } catch (IOException e) {
      last =
          Receipt.notSent(
              Reason.DOOR_FAILED, "Reading what to import failed: " + FileErrors.why(e) + ".");
    } catch (SessionControlException e) {
      last = Receipt.notSent(e);
    }
    return reached
        .map(id -> last.creating(SessionRef.of(HarnessId.HERMES, id, home.profile())))
        .orElse(last);
  }

  private void send(ObjectNode session, Deadline deadline) throws Stopped {
    last = dashboard.importSession(session, deadline);
    if (last.status() == Receipt.Status.OK || last.status() == Receipt.Status.LOST) {
      reached = Optional.of(session.path("id").asText());
    }
    if (last.status() != Receipt.Status.OK) {
      throw new Stopped();
    }
  }
}
