package dev.sessioncontrol;

import static java.util.Objects.requireNonNull;

import dev.sessioncontrol.internal.Checks;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Says what a verb is to act on, and how. What is unset comes from the control's own settings. The
 * {@link Builder} describes each value.
 */
public final class SessionMutation {
  private record Fields(
      HarnessId harness,
      @Nullable String session,
      @Nullable String profile,
      @Nullable String surface,
      @Nullable Path cwd,
      @Nullable String title,
      @Nullable SessionConnection connection,
      @Nullable URI baseUrl,
      @Nullable Credentials credentials,
      Map<HarnessId, Path> homes,
      WhenBusy whenBusy,
      @Nullable Duration timeout,
      @Nullable SessionPlan expecting,
      boolean onlyIfUnused,
      boolean keepBackup,
      @Nullable String backupId,
      @Nullable HarnessId to,
      @Nullable Integer upTo) {}

  private final Fields fields;

  private SessionMutation(Builder b) {
    this.fields =
        new Fields(
            b.harness,
            b.session,
            b.profile,
            b.surface,
            b.cwd,
            b.title,
            b.connection,
            b.baseUrl,
            b.credentials,
            Map.copyOf(b.homes),
            b.whenBusy,
            b.timeout,
            b.expecting,
            b.onlyIfUnused,
            b.keepBackup,
            b.backupId,
            b.to,
            b.upTo);
  }

  /** Returns a mutation of one conversation, with nothing else set. */
  public static SessionMutation of(SessionRef ref) {
    return builder(ref).build();
  }

  /** Starts a mutation of one conversation. */
  public static Builder builder(SessionRef ref) {
    return builder(ref.harness()).session(ref.id()).profile(ref.profile().orElse(null));
  }

  /** Starts a mutation with no session yet, as for a new conversation or a surface. */
  public static Builder builder(HarnessId harness) {
    return new Builder(harness);
  }

  /** Starts a mutation with the values of this one. */
  public Builder toBuilder() {
    Builder builder =
        builder(harness())
            .session(fields.session)
            .profile(fields.profile)
            .surface(fields.surface)
            .cwd(fields.cwd)
            .title(fields.title)
            .connection(fields.connection)
            .baseUrl(fields.baseUrl)
            .credentials(fields.credentials)
            .whenBusy(fields.whenBusy)
            .timeout(fields.timeout)
            .expecting(fields.expecting)
            .onlyIfUnused(fields.onlyIfUnused)
            .keepBackup(fields.keepBackup)
            .backupId(fields.backupId)
            .to(fields.to)
            .upTo(fields.upTo);
    homes().forEach(builder::home);
    return builder;
  }

  public HarnessId harness() {
    return fields.harness;
  }

  public Optional<String> session() {
    return Optional.ofNullable(fields.session);
  }

  /** Returns the harness, session and profile as one reference, if there is a session. */
  public Optional<SessionRef> ref() {
    return session().map(id -> SessionRef.of(harness(), id, fields.profile));
  }

  public Optional<String> profile() {
    return Optional.ofNullable(fields.profile);
  }

  public Optional<String> surface() {
    return Optional.ofNullable(fields.surface);
  }

  public Optional<Path> cwd() {
    return Optional.ofNullable(fields.cwd);
  }

  public Optional<String> title() {
    return Optional.ofNullable(fields.title);
  }

  public Optional<SessionConnection> connection() {
    return Optional.ofNullable(fields.connection);
  }

  public Optional<URI> baseUrl() {
    return Optional.ofNullable(fields.baseUrl);
  }

  public Optional<Credentials> credentials() {
    return Optional.ofNullable(fields.credentials);
  }

  /** Returns where this mutation's own harness keeps its conversations, if that is set. */
  public Optional<Path> home() {
    return Optional.ofNullable(fields.homes.get(harness()));
  }

  public Map<HarnessId, Path> homes() {
    return fields.homes;
  }

  public WhenBusy whenBusy() {
    return fields.whenBusy;
  }

  public Optional<Duration> timeout() {
    return Optional.ofNullable(fields.timeout);
  }

  public Optional<SessionPlan> expecting() {
    return Optional.ofNullable(fields.expecting);
  }

  /**
   * Returns what was given to {@link Builder#onlyIfUnused}.
   *
   * @since 0.2.0
   */
  public boolean onlyIfUnused() {
    return fields.onlyIfUnused;
  }

  /**
   * Returns what was given to {@link Builder#keepBackup}.
   *
   * @since 0.2.0
   */
  public boolean keepBackup() {
    return fields.keepBackup;
  }

  /**
   * Returns what was given to {@link Builder#backupId}.
   *
   * @since 0.2.0
   */
  public Optional<String> backupId() {
    return Optional.ofNullable(fields.backupId);
  }

  /**
   * Returns what was given to {@link Builder#to}.
   *
   * @since 0.2.0
   */
  public Optional<HarnessId> to() {
    return Optional.ofNullable(fields.to);
  }

  /**
   * Returns what was given to {@link Builder#upTo}.
   *
   * @since 0.2.0
   */
  public Optional<Integer> upTo() {
    return Optional.ofNullable(fields.upTo);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SessionMutation that && fields.equals(that.fields);
  }

  @Override
  public int hashCode() {
    return fields.hashCode();
  }

  @Override
  public String toString() {
    return "SessionMutation["
        + harness()
        + session().or(this::surface).map(target -> " " + target).orElse("")
        + "]";
  }

  /** Builds a mutation. {@code null} unsets a value, and space around text is dropped. */
  public static final class Builder {
    private final HarnessId harness;
    private final Map<HarnessId, Path> homes = new HashMap<>();
    private @Nullable String session;
    private @Nullable String profile;
    private @Nullable String surface;
    private @Nullable Path cwd;
    private @Nullable String title;
    private @Nullable SessionConnection connection;
    private @Nullable URI baseUrl;
    private @Nullable Credentials credentials;
    private WhenBusy whenBusy = WhenBusy.REFUSE;
    private @Nullable Duration timeout;
    private @Nullable SessionPlan expecting;
    private boolean onlyIfUnused;
    private boolean keepBackup;
    private @Nullable String backupId;
    private @Nullable HarnessId to;
    private @Nullable Integer upTo;

    private Builder(HarnessId harness) {
      this.harness = requireNonNull(harness, "harness");
    }

    /** Sets the conversation's exact id. */
    public Builder session(@Nullable String session) {
      this.session = trimmed(session);
      return this;
    }

    /**
     * Sets the {@linkplain SessionRef#profile() profile}. Unset, it is the harness's default one.
     */
    public Builder profile(@Nullable String profile) {
      this.profile = trimmed(profile);
      return this;
    }

    /** Sets the chat surface whose binding an orchestrator is to end. */
    public Builder surface(@Nullable String surface) {
      this.surface = trimmed(surface);
      return this;
    }

    /** Sets the working folder of a new conversation, or of a fork into another harness. */
    public Builder cwd(@Nullable Path cwd) {
      this.cwd = cwd;
      return this;
    }

    /**
     * Sets the title for a rename, a fork or a new conversation: one line of at most {@value
     * SessionRow#MAX_TITLE_LENGTH} characters.
     */
    public Builder title(@Nullable String title) {
      this.title = trimmed(title);
      return this;
    }

    /** Sets the connection for a {@code LIVE} door. It also names the session, if that is unset. */
    public Builder connection(@Nullable SessionConnection connection) {
      this.connection = connection;
      return this;
    }

    /**
     * Sets the harness's server, through which the change is both made and read back. A URL with a
     * user, a query or a fragment is {@code BAD_ARGUMENT}.
     */
    public Builder baseUrl(@Nullable URI baseUrl) {
      this.baseUrl = baseUrl == null ? null : Checks.baseUrl(baseUrl);
      return this;
    }

    /** Sets what the harness's server asks for. */
    public Builder credentials(@Nullable Credentials credentials) {
      this.credentials = credentials;
      return this;
    }

    /**
     * Sets where a harness keeps its conversations, for this mutation alone. If that is not the
     * control's home, the control's endpoint is not used either.
     */
    public Builder home(HarnessId harness, Path home) {
      homes.put(requireNonNull(harness, "harness"), requireNonNull(home, "home"));
      return this;
    }

    /** Sets what to do if the conversation is in use. The default is {@link WhenBusy#REFUSE}. */
    public Builder whenBusy(WhenBusy whenBusy) {
      this.whenBusy = requireNonNull(whenBusy, "whenBusy");
      return this;
    }

    /**
     * Limits the time until the door has answered. A door that is still at work then gets up to 15
     * seconds more to finish, and reading back may take another 5. The time that it takes to copy
     * or compare a conversation, for a backup, a restore or a fork, comes on top.
     */
    public Builder timeout(@Nullable Duration timeout) {
      this.timeout = timeout == null ? null : Checks.timeout(timeout);
      return this;
    }

    /**
     * Makes the mutation fail with {@link Reason#STALE} if the id has come to name another
     * conversation, or if others than those in the plan would go along. A delete or a reset also
     * fails if one of them has been pinned since or, unless {@link #whenBusy} allows that, used.
     */
    public Builder expecting(@Nullable SessionPlan plan) {
      this.expecting = plan;
      return this;
    }

    /**
     * Makes any verb fail with {@link Reason#STALE} if a conversation of the {@linkplain #expecting
     * expected plan} has been used or pinned since, whatever {@link #whenBusy} says. With no such
     * plan, {@link #build} refuses it.
     *
     * @since 0.2.0
     */
    public Builder onlyIfUnused(boolean onlyIfUnused) {
      this.onlyIfUnused = onlyIfUnused;
      return this;
    }

    /**
     * Makes a delete write a backup, and read it back, before the door opens. If that fails, or the
     * conversation changes meanwhile, nothing is deleted. Any other verb refuses this.
     *
     * @since 0.2.0
     */
    public Builder keepBackup(boolean keepBackup) {
      this.keepBackup = keepBackup;
      return this;
    }

    /**
     * Sets the {@linkplain SessionBackup#id() id of the backup} to restore. Unset, it is the
     * conversation's newest.
     *
     * @since 0.2.0
     */
    public Builder backupId(@Nullable String backupId) {
      this.backupId = trimmed(backupId);
      return this;
    }

    /**
     * Sets the harness that a fork is made in. Into another one go only the messages of the user
     * and the agent, and the plan says what stays behind. The {@link #baseUrl} and {@link
     * #credentials} are then that harness's.
     *
     * @since 0.2.0
     */
    public Builder to(@Nullable HarnessId to) {
      this.to = to;
      return this;
    }

    /**
     * Sets how many messages a fork takes, from the oldest on. Those of the user and of the agent
     * count, as in a transcript. A harness that cannot cut there refuses with {@code BAD_ARGUMENT}.
     *
     * @since 0.2.0
     */
    public Builder upTo(@Nullable Integer upTo) {
      Checks.require(upTo == null || upTo > 0, "upTo must be 1 or more, but is " + upTo + ".");
      this.upTo = upTo;
      return this;
    }

    /**
     * Returns the mutation. What a verb needs of it is checked when it is planned or run.
     *
     * @throws SessionControlException {@code BAD_ARGUMENT} for {@link #onlyIfUnused} with no plan
     */
    public SessionMutation build() {
      Checks.require(
          !onlyIfUnused || expecting != null,
          "onlyIfUnused compares with a plan. Set expecting(plan) too.");
      return new SessionMutation(this);
    }

    private static @Nullable String trimmed(@Nullable String text) {
      return text == null ? null : text.strip();
    }
  }
}
