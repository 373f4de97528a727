package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Text;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One way in which a harness lets a verb be done, and what that way needs. */
public final class SessionDoor {
  /** How the harness is reached. */
  public enum Kind {
    /** One run of the harness's program. */
    CLI,
    /** A request to the harness's server. */
    HTTP,
    /** A slash command in a running conversation. */
    LIVE,
    /** The library's own store; or, for a restore, the harness's files put back where they were. */
    STORE,
    /** The harness's background service. */
    DAEMON,
    /** A call in the harness's own protocol. */
    RPC
  }

  /** What must be there for a door to open. */
  public enum Need {
    /** The harness's program or SDK, installed on this machine. */
    PROGRAM,
    /** A {@code baseUrl}, unless the adapter can find or start a server. */
    ENDPOINT,
    /** A {@link SessionConnection} in the mutation. */
    CONNECTION,
    /** A {@code surface} in the mutation. Given only a session, the control adds its row's. */
    SURFACE
  }

  private record Fields(Kind kind, @Nullable String slashCommand, Set<Need> needs) {}

  private final Fields fields;

  private SessionDoor(Kind kind, @Nullable String slashCommand, Need... needs) {
    Set<Need> ordered = EnumSet.noneOf(Need.class);
    Collections.addAll(ordered, needs);
    this.fields = new Fields(kind, slashCommand, Collections.unmodifiableSet(ordered));
  }

  /** Returns a door of any kind but {@code LIVE}, for which there is {@link #live}. */
  public static SessionDoor of(Kind kind, Need... needs) {
    if (requireNonNull(kind, "kind") == Kind.LIVE) {
      throw Checks.badArgument("A LIVE door needs its slash command: use SessionDoor.live.");
    }
    return new SessionDoor(kind, null, needs);
  }

  /** Returns the door that types a command such as {@code /reset} into a connection. */
  public static SessionDoor live(String slashCommand) {
    if (!slashCommand.startsWith("/")) {
      throw Checks.badArgument(Text.quoted(slashCommand) + " is not a slash command.");
    }
    return new SessionDoor(Kind.LIVE, slashCommand, Need.CONNECTION);
  }

  public Kind kind() {
    return fields.kind;
  }

  /** Returns the command of a {@code LIVE} door. */
  public Optional<String> slashCommand() {
    return Optional.ofNullable(fields.slashCommand);
  }

  public Set<Need> needs() {
    return fields.needs;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionDoor that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return kind() + slashCommand().map(command -> " " + command).orElse("");
  }
}
