package dev.sessioncontrol.supervisor;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.HarnessId;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A running agent, as the registry last knew it. */
public final class SupervisedSession {
  /** Where a session is in its life. */
  public enum Status {
    /** Registered, and not heard from. */
    STARTING,
    /** Launched, discovered or heard from, and not known to have ended. */
    ACTIVE,
    /** The last hook said that the agent is asking for a permission. */
    AWAITING_APPROVAL,
    /** Marked by {@link Supervisor#pause}. The agent itself may still be working. */
    PAUSED,
    /** The agent has ended. */
    STOPPED
  }

  /** Where an agent runs. */
  public enum Origin {
    TMUX,
    /** Outside tmux, so there is no pane to read or type in. */
    NATIVE
  }

  private record Fields(
      UUID id,
      String name,
      Instant createdAt,
      Instant lastSeen,
      Status status,
      Origin origin,
      int activeDelegations,
      @Nullable HarnessId harness,
      @Nullable String project,
      @Nullable String projectPath,
      @Nullable String cwd,
      @Nullable Long pid,
      @Nullable Instant pausedAt,
      @Nullable String pauseSummary) {}

  private final Fields fields;

  private SupervisedSession(Builder b) {
    this.fields =
        new Fields(
            b.id,
            b.name,
            b.createdAt,
            b.lastSeen,
            b.status,
            b.origin,
            b.activeDelegations,
            b.harness,
            b.project,
            b.projectPath,
            b.cwd,
            b.pid,
            b.pausedAt,
            b.pauseSummary);
  }

  /**
   * Starts describing a session, as for a test. To add a real one, use {@link Supervisor#register}.
   */
  public static Builder builder(UUID id, String name, Instant createdAt) {
    return new Builder(id, name, createdAt);
  }

  /** Starts a session with the values of this one. */
  public Builder toBuilder() {
    return builder(id(), name(), createdAt())
        .lastSeen(lastSeen())
        .status(status())
        .origin(origin())
        .activeDelegations(activeDelegations())
        .harness(fields.harness)
        .project(fields.project)
        .projectPath(fields.projectPath)
        .cwd(fields.cwd)
        .pid(fields.pid)
        .pausedAt(fields.pausedAt)
        .pauseSummary(fields.pauseSummary);
  }

  /** Returns the registry's id, which the harness's conversation need not share. */
  public UUID id() {
    return fields.id;
  }

  /** Returns the name, which for an agent in tmux is the one that its tmux session had at first. */
  public String name() {
    return fields.name;
  }

  public Instant createdAt() {
    return fields.createdAt;
  }

  /** Returns the time of the last hook, or else of the registration. */
  public Instant lastSeen() {
    return fields.lastSeen;
  }

  public Status status() {
    return fields.status;
  }

  public Origin origin() {
    return fields.origin;
  }

  /** Returns how many subagents have reported their start and not their stop. */
  public int activeDelegations() {
    return fields.activeDelegations;
  }

  /** Returns the harness of an agent that was launched or discovered. */
  public Optional<HarnessId> harness() {
    return Optional.ofNullable(fields.harness);
  }

  /** Returns the label that it was registered with. */
  public Optional<String> project() {
    return Optional.ofNullable(fields.project);
  }

  /** Returns the project's folder, by which {@link Supervisor#list(java.nio.file.Path)} selects. */
  public Optional<String> projectPath() {
    return Optional.ofNullable(fields.projectPath);
  }

  /** Returns the folder that the agent was started or found in. */
  public Optional<String> cwd() {
    return Optional.ofNullable(fields.cwd);
  }

  /** Returns the id that the agent's process had. By now it may belong to another. */
  public Optional<Long> pid() {
    return Optional.ofNullable(fields.pid);
  }

  public Optional<Instant> pausedAt() {
    return Optional.ofNullable(fields.pausedAt);
  }

  /** Returns what a paused agent was doing. */
  public Optional<String> pauseSummary() {
    return Optional.ofNullable(fields.pauseSummary);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SupervisedSession that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return name() + " (" + id() + ", " + status() + ")";
  }

  /** Builds a session, which is starting and in tmux unless set otherwise. */
  public static final class Builder {
    private final UUID id;
    private final String name;
    private final Instant createdAt;
    private Instant lastSeen;
    private Status status = Status.STARTING;
    private Origin origin = Origin.TMUX;
    private int activeDelegations;
    private @Nullable HarnessId harness;
    private @Nullable String project;
    private @Nullable String projectPath;
    private @Nullable String cwd;
    private @Nullable Long pid;
    private @Nullable Instant pausedAt;
    private @Nullable String pauseSummary;

    private Builder(UUID id, String name, Instant createdAt) {
      this.id = requireNonNull(id, "id");
      this.name = requireNonNull(name, "name");
      this.createdAt = requireNonNull(createdAt, "createdAt");
      this.lastSeen = createdAt;
    }

    /** Sets when the agent was last heard from. The default is the time of its creation. */
    public Builder lastSeen(Instant lastSeen) {
      this.lastSeen = requireNonNull(lastSeen, "lastSeen");
      return this;
    }

    /** Sets where the session is in its life. The default is {@link Status#STARTING}. */
    public Builder status(Status status) {
      this.status = requireNonNull(status, "status");
      return this;
    }

    /** Sets where the agent runs. The default is {@link Origin#TMUX}. */
    public Builder origin(Origin origin) {
      this.origin = requireNonNull(origin, "origin");
      return this;
    }

    /** Sets how many subagents are at work. The default is none. */
    public Builder activeDelegations(int activeDelegations) {
      this.activeDelegations = activeDelegations;
      return this;
    }

    /** Sets which agent's program it is. */
    public Builder harness(@Nullable HarnessId harness) {
      this.harness = harness;
      return this;
    }

    /** Sets the label of the session's project. */
    public Builder project(@Nullable String project) {
      this.project = project;
      return this;
    }

    /** Sets the project's folder. */
    public Builder projectPath(@Nullable String projectPath) {
      this.projectPath = projectPath;
      return this;
    }

    /** Sets the folder that the agent was started or found in. */
    public Builder cwd(@Nullable String cwd) {
      this.cwd = cwd;
      return this;
    }

    /** Sets the id of the agent's process. */
    public Builder pid(@Nullable Long pid) {
      this.pid = pid;
      return this;
    }

    /** Sets when the session was paused. */
    public Builder pausedAt(@Nullable Instant pausedAt) {
      this.pausedAt = pausedAt;
      return this;
    }

    /** Sets what the agent was doing when it was paused. */
    public Builder pauseSummary(@Nullable String pauseSummary) {
      this.pauseSummary = pauseSummary;
      return this;
    }

    /** Returns the session. Later changes to this builder do not affect it. */
    public SupervisedSession build() {
      return new SupervisedSession(this);
    }
  }
}
