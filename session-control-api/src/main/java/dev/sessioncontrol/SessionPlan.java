package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Notices;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a mutation would do now. Show it to the user, then pass it to {@link
 * SessionMutation.Builder#expecting} so that no more is done than what they agreed to.
 */
public final class SessionPlan {
  private record Fields(
      HarnessId harness,
      SessionVerb verb,
      SessionDoor door,
      @Nullable SessionRow row,
      String incarnation,
      String useMark,
      String wouldRun,
      boolean changes,
      List<SessionRow> affected,
      List<SessionRef> blockers,
      Activity activity,
      List<Notice> notices,
      boolean reversible) {}

  private final Fields fields;

  private SessionPlan(Builder b) {
    this.fields =
        new Fields(
            b.harness,
            b.verb,
            b.door,
            b.row,
            b.incarnation,
            b.useMark,
            b.wouldRun,
            b.changes,
            b.affected,
            b.blockers,
            b.activity,
            b.notices,
            b.reversible);
  }

  /** Starts the plan of a verb that would go through this door of a harness. */
  public static Builder builder(HarnessId harness, SessionVerb verb, SessionDoor door) {
    return new Builder(harness, verb, door);
  }

  /** Starts a plan with the values of this one. */
  public Builder toBuilder() {
    return builder(harness(), verb(), door())
        .row(fields.row)
        .incarnation(incarnation())
        .useMark(useMark())
        .wouldRun(wouldRun())
        .changes(changes())
        .affected(affected())
        .blockers(blockers())
        .activity(activity())
        .notices(notices())
        .reversible(reversible());
  }

  public HarnessId harness() {
    return fields.harness;
  }

  public SessionVerb verb() {
    return fields.verb;
  }

  public SessionDoor door() {
    return fields.door;
  }

  /**
   * Returns the conversation as it is now; for a fork, its source; for a restore, as it is to come
   * back. A new one has no row.
   */
  public Optional<SessionRow> row() {
    return Optional.ofNullable(fields.row);
  }

  /** Returns opaque text that tells this conversation from a later one with the same id. */
  public String incarnation() {
    return fields.incarnation;
  }

  /**
   * Returns opaque text by which a later turn is noticed where the rows would not show it. It is
   * empty if they would.
   *
   * @since 0.2.0
   */
  public String useMark() {
    return fields.useMark;
  }

  /** Returns the command or request that would be sent; empty if there is nothing to change. */
  public String wouldRun() {
    return fields.wouldRun;
  }

  /** Returns false if the conversation is in the wanted state already. */
  public boolean changes() {
    return fields.changes;
  }

  /** Returns the other conversations that would go along. */
  public List<SessionRow> affected() {
    return fields.affected;
  }

  /** Returns the conversations that would make the mutation fail with {@link Reason#BLOCKED}. */
  public List<SessionRef> blockers() {
    return fields.blockers;
  }

  /** Returns the busiest state among the conversation and those that would go along. */
  public Activity activity() {
    return fields.activity;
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

  /** Returns whether another verb can undo this one. */
  public boolean reversible() {
    return fields.reversible;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionPlan that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "SessionPlan["
        + verb().wireName()
        + " "
        + row().<Object>map(SessionRow::ref).orElse(harness())
        + " by "
        + door()
        + ", affects "
        + affected().size()
        + ", blockers "
        + blockers()
        + "]";
  }

  /** Builds a plan. It starts out as an irreversible change to an idle conversation. */
  public static final class Builder {
    private final HarnessId harness;
    private final SessionVerb verb;
    private final SessionDoor door;
    private @Nullable SessionRow row;
    private String incarnation = "";
    private String useMark = "";
    private String wouldRun = "";
    private boolean changes = true;
    private List<SessionRow> affected = List.of();
    private List<SessionRef> blockers = List.of();
    private Activity activity = Activity.IDLE;
    private List<Notice> notices = List.of();
    private boolean reversible;

    private Builder(HarnessId harness, SessionVerb verb, SessionDoor door) {
      this.harness = requireNonNull(harness, "harness");
      this.verb = requireNonNull(verb, "verb");
      this.door = requireNonNull(door, "door");
    }

    /**
     * Sets the conversation that the plan is about, or {@code null} for one that is yet to be made.
     */
    public Builder row(@Nullable SessionRow row) {
      this.row = row;
      return this;
    }

    /**
     * Sets the text that tells this conversation from a later one with the same id. The default is
     * empty.
     */
    public Builder incarnation(String incarnation) {
      this.incarnation = requireNonNull(incarnation, "incarnation");
      return this;
    }

    /**
     * Sets {@link SessionPlan#useMark()}.
     *
     * @since 0.2.0
     */
    public Builder useMark(String useMark) {
      this.useMark = requireNonNull(useMark, "useMark");
      return this;
    }

    /** Sets the command or request that would be sent. The default is empty text, for none. */
    public Builder wouldRun(String wouldRun) {
      this.wouldRun = requireNonNull(wouldRun, "wouldRun");
      return this;
    }

    /** Sets whether there is anything to change. The default is true. */
    public Builder changes(boolean changes) {
      this.changes = changes;
      return this;
    }

    /** Sets the other conversations that would go along. The default is none. */
    public Builder affected(Collection<SessionRow> affected) {
      this.affected = List.copyOf(affected);
      return this;
    }

    /** Sets the conversations that stand in the way. The default is none. */
    public Builder blockers(Collection<SessionRef> blockers) {
      this.blockers = List.copyOf(blockers);
      return this;
    }

    /** Sets whether any of the conversations is in use. The default is {@link Activity#IDLE}. */
    public Builder activity(Activity activity) {
      this.activity = requireNonNull(activity, "activity");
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

    /** Sets whether another verb can undo this one. The default is false. */
    public Builder reversible(boolean reversible) {
      this.reversible = reversible;
      return this;
    }

    /** Returns the plan. Later changes to this builder do not affect it. */
    public SessionPlan build() {
      return new SessionPlan(this);
    }
  }
}
