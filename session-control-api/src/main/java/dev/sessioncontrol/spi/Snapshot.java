package dev.sessioncontrol.spi;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.Proof;
import dev.sessioncontrol.SessionRef;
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
  private final List<String> warnings;

  private Snapshot(Builder builder) {
    this.source = builder.source;
    this.observations = new LinkedHashMap<>(builder.observations);
    this.blockers = List.copyOf(builder.blockers);
    this.warnings = List.copyOf(builder.warnings);
  }

  public static Builder builder(Proof.Source source) {
    return new Builder(source);
  }

  public Proof.Source source() {
    return source;
  }

  public List<Observation> observations() {
    return List.copyOf(observations.values());
  }

  public List<Observation> observations(Observation.Role role) {
    return observations.values().stream().filter(seen -> seen.role() == role).toList();
  }

  public Optional<Observation> target() {
    return observations(Observation.Role.TARGET).stream().findFirst();
  }

  public Optional<Observation> find(SessionRef ref) {
    return Optional.ofNullable(observations.get(ref));
  }

  public List<SessionRef> blockers() {
    return blockers;
  }

  public List<String> warnings() {
    return warnings;
  }

  @Override
  public String toString() {
    return "Snapshot" + observations.values();
  }

  /** Builds a snapshot, which starts out empty. */
  public static final class Builder {
    private final Proof.Source source;
    private final Map<SessionRef, Observation> observations = new LinkedHashMap<>();
    private final Set<SessionRef> blockers = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    private Builder(Proof.Source source) {
      this.source = requireNonNull(source, "source");
    }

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
      warnings.add(requireNonNull(warning, "warning"));
      return this;
    }

    public Snapshot build() {
      return new Snapshot(this);
    }
  }
}
