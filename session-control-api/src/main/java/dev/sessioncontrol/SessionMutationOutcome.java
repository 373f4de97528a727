package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Notices;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A mutation that succeeded, with the proof that it did. */
public final class SessionMutationOutcome {
  private record Fields(
      SessionVerb verb,
      SessionRef ref,
      SessionDoor door,
      Proof proof,
      String ran,
      @Nullable SessionRow row,
      boolean changed,
      List<SessionRef> affected,
      List<Notice> notices,
      @Nullable SessionBackup backup) {}

  private final Fields fields;

  private SessionMutationOutcome(Builder b) {
    this.fields =
        new Fields(
            b.verb,
            b.ref,
            b.door,
            b.proof,
            b.ran,
            b.row,
            b.changed,
            b.affected,
            b.notices,
            b.backup);
  }

  /**
   * Starts the outcome of a verb: on which conversation, through which door, and how it was proven.
   */
  public static Builder builder(SessionVerb verb, SessionRef ref, SessionDoor door, Proof proof) {
    return new Builder(verb, ref, door, proof);
  }

  /**
   * Starts an outcome with the values of this one.
   *
   * @since 0.2.0
   */
  public Builder toBuilder() {
    return builder(verb(), ref(), door(), proof())
        .ran(ran())
        .row(fields.row)
        .changed(changed())
        .affected(affected())
        .notices(notices())
        .backup(fields.backup);
  }

  /** Returns the harness of {@link #ref()}. */
  public HarnessId harness() {
    return ref().harness();
  }

  public SessionVerb verb() {
    return fields.verb;
  }

  /** Returns the conversation to use next, or the one that was deleted. */
  public SessionRef ref() {
    return fields.ref;
  }

  /** Returns the id of {@link #ref()}. */
  public String session() {
    return ref().id();
  }

  /** Returns the door that was chosen, even if it did not have to be opened. */
  public SessionDoor door() {
    return fields.door;
  }

  public Proof proof() {
    return fields.proof;
  }

  /** Returns the command or request that was sent; empty if no door had to be opened. */
  public String ran() {
    return fields.ran;
  }

  /** Returns the conversation as it was read back. A deleted one has no row. */
  public Optional<SessionRow> row() {
    return Optional.ofNullable(fields.row);
  }

  /** Returns whether the conversation is archived now. */
  public boolean archived() {
    return row().map(SessionRow::archived).orElse(false);
  }

  /** Returns whether the verb was a delete, and so the conversation is gone. */
  public boolean deleted() {
    return verb() == SessionVerb.DELETE;
  }

  /** Returns false if the conversation was in the wanted state through no act of this call. */
  public boolean changed() {
    return fields.changed;
  }

  /** Returns every other conversation that changed, such as children that went along. */
  public List<SessionRef> affected() {
    return fields.affected;
  }

  /** Returns what the user may not expect, in words for a person. */
  public List<String> warnings() {
    return Notices.messages(notices());
  }

  /**
   * Returns the same as {@link #warnings()}, each with its code.
   *
   * @since 0.2.0
   */
  public List<Notice> notices() {
    return fields.notices;
  }

  /**
   * Returns the backup that a delete kept, or that a restore read.
   *
   * @since 0.2.0
   */
  public Optional<SessionBackup> backup() {
    return Optional.ofNullable(fields.backup);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionMutationOutcome that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "SessionMutationOutcome["
        + verb().wireName()
        + " "
        + ref()
        + (changed() ? ", " : ", unchanged, ")
        + proof()
        + "]";
  }

  /** Builds an outcome, which counts as a change unless told otherwise. */
  public static final class Builder {
    private final SessionVerb verb;
    private final SessionRef ref;
    private final SessionDoor door;
    private final Proof proof;
    private String ran = "";
    private @Nullable SessionRow row;
    private boolean changed = true;
    private List<SessionRef> affected = List.of();
    private List<Notice> notices = List.of();
    private @Nullable SessionBackup backup;

    private Builder(SessionVerb verb, SessionRef ref, SessionDoor door, Proof proof) {
      this.verb = requireNonNull(verb, "verb");
      this.ref = requireNonNull(ref, "ref");
      this.door = requireNonNull(door, "door");
      this.proof = requireNonNull(proof, "proof");
    }

    /** Sets the command or request that was sent. The default is empty text, for none. */
    public Builder ran(String ran) {
      this.ran = requireNonNull(ran, "ran");
      return this;
    }

    /** Sets the conversation as it was read back, or {@code null} if it is gone. */
    public Builder row(@Nullable SessionRow row) {
      this.row = row;
      return this;
    }

    /** Sets whether this call made the change. The default is true. */
    public Builder changed(boolean changed) {
      this.changed = changed;
      return this;
    }

    /** Sets the other conversations that changed. The default is none. */
    public Builder affected(Collection<SessionRef> affected) {
      this.affected = List.copyOf(affected);
      return this;
    }

    /** Replaces the notices with ones whose code is {@link Notice#OTHER}. */
    public Builder warnings(Collection<String> warnings) {
      return notices(Notices.of(warnings));
    }

    /**
     * Sets the notices, whose messages are the warnings.
     *
     * @since 0.2.0
     */
    public Builder notices(Collection<Notice> notices) {
      this.notices = List.copyOf(notices);
      return this;
    }

    /**
     * Sets {@link SessionMutationOutcome#backup()}.
     *
     * @since 0.2.0
     */
    public Builder backup(@Nullable SessionBackup backup) {
      this.backup = backup;
      return this;
    }

    /** Returns the outcome. Later changes to this builder do not affect it. */
    public SessionMutationOutcome build() {
      return new SessionMutationOutcome(this);
    }
  }
}
