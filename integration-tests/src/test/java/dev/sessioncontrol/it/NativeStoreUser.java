package dev.sessioncontrol.it;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionDoor;
import dev.sessioncontrol.SessionMutation;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.SessionVerb;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import dev.sessioncontrol.nativestore.NativeStoreAdapter;
import dev.sessioncontrol.spi.Attempt;
import dev.sessioncontrol.spi.Batch;
import dev.sessioncontrol.spi.Deadline;
import dev.sessioncontrol.spi.Harness;
import dev.sessioncontrol.spi.HarnessContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * A program on the default native store. It is run on either build, so it uses released API only.
 */
final class NativeStoreUser {
  static final SessionRef NAMED = SessionRef.of(HarnessId.SUPERCODE, "plan.v2 日本");
  static final List<NativeMessage> MESSAGES =
      List.of(
          NativeMessage.of("system", "rules"),
          NativeMessage.user("é\n日本 🙂 \"quoted\""),
          NativeMessage.fromJson(
              "{\"role\":\"assistant\",\"content\":null,\"tool_calls\":[{\"id\":\"1\"}],\"cost\":0.10}"),
          NativeMessage.of("tool", "output"),
          NativeMessage.assistant("done"));

  private NativeStoreUser() {}

  /** Prints the jar that the library came from, and then does a job: "write" or "lock". */
  public static void main(String[] args) throws Exception {
    System.out.println(
        Path.of(NativeStore.class.getProtectionDomain().getCodeSource().getLocation().toURI()));
    if (args[0].equals("write")) {
      NativeStore store = NativeStore.atDefault(System.getenv());
      store.save(store.create("Créé", Path.of("")), MESSAGES);
      store.save(NAMED.id(), "Named", MESSAGES);
    } else {
      AutoCloseable lock = lock(System.getenv(), Duration.ofMinutes(1));
      System.out.println("holding");
      System.in.readAllBytes();
      lock.close();
    }
  }

  /** Takes the store's lock, which an attempt holds from its first look until it is closed. */
  static AutoCloseable lock(Map<String, String> environment, Duration patience) {
    Deadline deadline = Deadline.after(patience);
    HarnessContext context =
        HarnessContext.builder(HarnessId.SUPERCODE).environment(environment).build();
    try (Harness harness = new NativeStoreAdapter().open(context)) {
      Attempt attempt =
          harness
              .prepare(
                  SessionVerb.ARCHIVE,
                  SessionDoor.of(SessionDoor.Kind.STORE),
                  SessionMutation.of(NAMED),
                  Batch.ofMutations(1),
                  deadline)
              .orElseThrow();
      attempt.before(deadline);
      return attempt;
    }
  }
}
