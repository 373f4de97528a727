package dev.sessioncontrol.core.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.sessioncontrol.Credentials;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.core.internal.verbs.Goal;
import dev.sessioncontrol.internal.Checks;
import dev.sessioncontrol.internal.Folders;
import dev.sessioncontrol.internal.Origins;
import dev.sessioncontrol.internal.Text;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import java.net.URI;
import java.util.Optional;

/** The checks on a mutation's arguments that hold for every harness. */
final class MutationRules {
  private static final int LONGEST_ID = 1024;

  private MutationRules() {}

  /** Returns the mutation with an exact session, and the control's settings where it had none. */
  static SessionMutation complete(
      SessionVerb verb, SessionMutation mutation, Harnesses.Opened opened) {
    Goal.of(verb, mutation).checkArguments();
    mutation.title().ifPresent(MutationRules::checkTitle);
    Checks.require(
        verb == SessionVerb.DELETE || !mutation.keepBackup(), "Only a delete takes keepBackup.");
    Checks.require(
        verb == SessionVerb.RESTORE || mutation.backupId().isEmpty(),
        "Only a restore takes a backup.");
    Checks.require(
        verb == SessionVerb.FORK || (mutation.to().isEmpty() && mutation.upTo().isEmpty()),
        "Only a fork takes to or upTo.");
    HarnessContext context = opened.context();
    // The control's server serves the control's home, and would change a namesake there.
    boolean isElsewhere =
        mutation.home().isPresent()
            && !mutation.home().map(Folders::real).equals(context.home().map(Folders::real));
    Optional<URI> server = isElsewhere ? Optional.empty() : context.endpoint();
    Optional<URI> baseUrl = mutation.baseUrl().or(() -> server);
    // Credentials that were given with an endpoint are that server's secret.
    boolean mayLendCredentials =
        context
            .endpoint()
            .map(own -> baseUrl.filter(url -> Origins.same(url, own)).isPresent())
            .orElse(true);
    Optional<Credentials> lent = mayLendCredentials ? context.credentials() : Optional.empty();
    SessionMutation.Builder complete =
        mutation.toBuilder()
            .baseUrl(baseUrl.orElse(null))
            .credentials(mutation.credentials().or(() -> lent).orElse(null))
            .cwd(mutation.cwd().map(Folders::real).orElse(null));
    mutation
        .home()
        .or(context::home)
        .ifPresent(home -> complete.home(opened.id(), home.toAbsolutePath()));
    target(mutation, opened.harness())
        .ifPresent(ref -> complete.session(ref.id()).profile(ref.profile().orElse(null)));
    return complete.build();
  }

  static SessionRef exact(Harness harness, SessionRef ref) {
    String profile = ref.profile().map(name -> checked("profile", name)).orElse(null);
    SessionRef trimmed = SessionRef.of(ref.harness(), checked("session", ref.id()), profile);
    return Failures.reading(() -> harness.validate(trimmed));
  }

  private static Optional<SessionRef> target(SessionMutation mutation, Harness harness) {
    Optional<SessionRef> named = mutation.ref().map(ref -> exact(harness, ref));
    if (mutation.connection().isEmpty()) {
      return named;
    }
    SessionRef far = mutation.connection().get().ref();
    if (far.harness().equals(mutation.harness())) {
      SessionRef connected = exact(harness, far);
      SessionRef meant =
          named.orElseGet(
              () ->
                  exact(
                      harness,
                      SessionRef.of(
                          far.harness(),
                          far.id(),
                          mutation.profile().or(far::profile).orElse(null))));
      if (meant.equals(connected)) {
        return Optional.of(connected);
      }
    }
    throw Checks.badArgument(
        "The connection leads to "
            + far
            + ", which is not the conversation that the mutation names.");
  }

  private static String checked(String name, String value) {
    String trimmed = value.strip();
    Checks.require(!trimmed.isEmpty(), name + " is blank.");
    if (trimmed.length() > LONGEST_ID || Text.hasControl(trimmed)) {
      throw Checks.badArgument(
          name
              + " "
              + Text.quoted(trimmed)
              + " has a control character or is over "
              + LONGEST_ID
              + " characters long.");
    }
    return trimmed;
  }

  private static void checkTitle(String title) {
    Checks.require(!title.isEmpty(), "title is missing or blank.");
    if (title.length() > SessionRow.MAX_TITLE_LENGTH
        || Text.hasControl(title)
        || !UTF_8.newEncoder().canEncode(title)) {
      throw Checks.badArgument(
          "title must be one line of at most "
              + SessionRow.MAX_TITLE_LENGTH
              + " characters, with no control character.");
    }
  }
}
