package dev.sessioncontrol.it;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import dev.sessioncontrol.testkit.HarnessFixture.Stored;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** The native store in a throw-away home. */
record NativeFaultStore(Lab lab, NativeStore store) implements FaultStore {
  private static final List<String> PARTS = List.of(".jsonl", ".meta.json");

  static NativeFaultStore in(Path folder) throws IOException {
    Lab lab = new Lab(folder);
    return new NativeFaultStore(lab, NativeStore.atDefault(lab.environment));
  }

  @Override
  public HarnessId harness() {
    return HarnessId.SUPERCODE;
  }

  @Override
  public List<SessionRef> create(String title, boolean withChild) {
    SessionRef ref = store.create(title);
    addTurn(ref, "hello");
    return List.of(ref);
  }

  @Override
  public Stored stored(SessionRef ref) {
    long active = files(store.folder(), ref).count();
    long archived = files(archive(), ref).count();
    if (active + archived == 0) {
      return Stored.ABSENT;
    }
    if (active + archived != PARTS.size() || (active > 0 && archived > 0)) {
      return Stored.TORN;
    }
    return active > 0 ? Stored.ACTIVE : Stored.ARCHIVED;
  }

  @Override
  public String fingerprint(SessionRef ref) throws IOException {
    StringBuilder all = new StringBuilder();
    for (Path file : Stream.concat(files(store.folder(), ref), files(archive(), ref)).toList()) {
      all.append(file).append(Files.readString(file));
    }
    return all.toString();
  }

  @Override
  public Callable<Boolean> changeOf(SessionRef ref) {
    List<Path> files = Stream.concat(files(store.folder(), ref), files(archive(), ref)).toList();
    Path draft = store.folder().resolve(".session-control/draft");
    return () -> !files.stream().allMatch(Files::exists) || Files.exists(draft);
  }

  @Override
  public void addTurn(SessionRef ref, String prompt) {
    List<NativeMessage> messages = new ArrayList<>(store.load(ref));
    messages.addAll(List.of(NativeMessage.user(prompt), NativeMessage.assistant("ok")));
    store.save(ref, messages);
  }

  /** The gate keeps out the writers of this JVM, and the lock those of others. */
  @Override
  public AutoCloseable lock() throws Exception {
    FileChannel gate = locked("gate");
    FileChannel lock = locked("lock");
    return () -> {
      lock.close();
      gate.close();
    };
  }

  @Override
  public void close() {}

  private FileChannel locked(String name) throws Exception {
    FileChannel channel =
        FileChannel.open(
            store.folder().resolve(".session-control").resolve(name), StandardOpenOption.WRITE);
    assertThat(channel.tryLock()).as("the lock on %s, which nobody holds now", name).isNotNull();
    return channel;
  }

  private Path archive() {
    return store.folder().resolve("archived");
  }

  private static Stream<Path> files(Path folder, SessionRef ref) {
    return PARTS.stream().map(part -> folder.resolve(ref.id() + part)).filter(Files::exists);
  }
}
