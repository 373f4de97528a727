package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Notice;
import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.internal.Notices;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** The conversations that a mutation concerns, as they were read before or after the door. */
public final class Snapshot {
  private final Proof.Source source;
  private final Map<SessionRef, Observation> observations;
  private final List<SessionRef> blockers;
  private final List<Notice> notices;

  private Snapshot(Builder builder) {
    this.source = builder.source;
    this.observations = new LinkedHashMap<>(builder.observations);
    this.blockers = List.copyOf(builder.blockers);
    this.notices = List.copyOf(builder.notices);
  }

  /** Starts an empty snapshot of what was read from this source. */
  public static Builder builder(Proof.Source source) {
    return new Builder(source);
  }

  public Proof.Source source() {
    return source;
  }

  /** Returns every conversation that was seen, in the order in which they were added. */
  public List<Observation> observations() {
    return List.copyOf(observations.values());
  }

  /** Returns the conversations that were seen in one role. */
  public List<Observation> observations(Observation.Role role) {
    return observations.values().stream().filter(seen -> seen.role() == role).toList();
  }

  /** Returns the conversation that the change is aimed at, or nothing if it is not in the store. */
  public Optional<Observation> target() {
    return observations(Observation.Role.TARGET).stream().findFirst();
  }

  /** Returns what was seen of one conversation, or nothing if it was not seen. */
  public Optional<Observation> find(SessionRef ref) {
    return Optional.ofNullable(observations.get(ref));
  }

  public List<SessionRef> blockers() {
    return blockers;
  }

  /** Returns the messages of the {@link #notices()}. */
  public List<String> warnings() {
    return Notices.messages(notices);
  }

  /**
   * Returns the same as {@link #warnings()}, each with its code.
   *
   * @since 0.2.0
   */
  public List<Notice> notices() {
    return notices;
  }

  @Override
  public String toString() {
    return "Snapshot" + observations.values();
  }

  /** Builds a snapshot, which starts out empty. */
  public static final class Builder {
    private Proof.Source source;
    private final Map<SessionRef, Observation> observations = new LinkedHashMap<>();
    private final Set<SessionRef> blockers = new LinkedHashSet<>();
    private final Set<Notice> notices = new LinkedHashSet<>();

    private Builder(Proof.Source source) {
      this.source = requireNonNull(source, "source");
    }

    /**
     * Names another source, for a look that learns only as it goes what its proof rests on.
     *
     * @since 0.2.0
     */
    public Builder source(Proof.Source source) {
      this.source = requireNonNull(source, "source");
      return this;
    }

    /** Adds a conversation that was seen. It replaces an earlier observation of the same one. */
    public Builder add(Observation observation) {
      observations.put(observation.ref(), observation);
      return this;
    }

    /** Adds a conversation that depends on the target, and so must go first. */
    public Builder blocker(SessionRef blocker) {
      blockers.add(requireNonNull(blocker, "blocker"));
      return this;
    }

    /** Adds a sentence for the plan and the outcome, or for the message of a failure. */
    public Builder warning(String warning) {
      return notice(Notice.OTHER, warning);
    }

    /**
     * Adds a warning that has a code, such as {@link Notice#COPY_REMAINS}.
     *
     * @since 0.2.0
     */
    public Builder notice(String code, String message) {
      notices.add(Notice.of(code, message));
      return this;
    }

    /** Returns the snapshot. Later changes to this builder do not affect it. */
    public Snapshot build() {
      return new Snapshot(this);
    }
  }
}
