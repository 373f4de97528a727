package dev.sessioncontrol.cli;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionBackup;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The option that has a command read a backup in place of the harness's store. */
final class BackupChoice {
  @Option(
      names = "--backup",
      paramLabel = "BACKUP",
      description = "Read this backup of it, as backups shows it.")
  private @Nullable String id;

  boolean isGiven() {
    return id != null;
  }

  /** A conversation that is read from a backup may be in no store. */
  Resolver.Among among() {
    return isGiven() ? Resolver.Among.BACKUPS : Resolver.Among.STORES;
  }

  /** Returns the backup if one was named. It must be of this conversation. */
  Optional<SessionBackup> find(SessionControl control, SessionRef ref) {
    if (id == null) {
      return Optional.empty();
    }
    SessionBackup backup = named(control, id.strip());
    SessionRef held = backup.row().ref();
    // A row names its profile even if that is the default one, which the user may leave out.
    SessionRef asGiven =
        ref.profile().isPresent() ? held : SessionRef.of(held.harness(), held.id());
    Checks.require(
        asGiven.equals(ref),
        "The backup " + backup.id() + " is of " + held + ", not of " + ref + ".");
    return Optional.of(backup);
  }

  private static SessionBackup named(SessionControl control, String id) {
    List<Notice> unreadable = new ArrayList<>();
    return control.backups(unreadable::add).stream()
        .filter(backup -> backup.id().equals(id))
        .findFirst()
        .orElseThrow(() -> whyNot(id, unreadable));
  }

  /** A damaged backup is not an absent one. Its notice names it, and says what is wrong. */
  private static SessionControlException whyNot(String id, List<Notice> unreadable) {
    return unreadable.stream()
        .map(Notice::message)
        .filter(message -> !id.isEmpty() && message.contains(id))
        .findFirst()
        .map(Cli::invalid)
        .orElseGet(
            () ->
                SessionControlException.of(
                    Reason.NOT_FOUND,
                    "There is no backup " + Text.quoted(id) + ". `backups` lists them."));
  }
}
