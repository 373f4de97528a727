package dev.sessioncontrol.idehost.plugin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.HarnessId;
import dev.sessioncontrol.SearchPage;
import dev.sessioncontrol.SearchQuery;
import dev.sessioncontrol.SessionControl;
import dev.sessioncontrol.SessionQuery;
import dev.sessioncontrol.SessionRef;
import dev.sessioncontrol.core.LocalSessionControl;
import dev.sessioncontrol.idehost.Screen;
import dev.sessioncontrol.nativestore.NativeMessage;
import dev.sessioncontrol.nativestore.NativeStore;
import java.awt.EventQueue;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SessionsPanelTest {
  /** The panel's watch is cut to this many rows, so that a few push one out. */
  private static final int WATCHED = 3;

  private static final SessionRef FIRST = SessionRef.of(HarnessId.SUPERCODE, "first");

  @TempDir Path home;
  private final Set<String> calledOnEventThread = ConcurrentHashMap.newKeySet();
  private final Background background = new Background();
  private final List<String> searchedFor = new CopyOnWriteArrayList<>();
  private final CountDownLatch slowSearchInterrupted = new CountDownLatch(1);
  private final CompletableFuture<SearchPage> slowAnswer = new CompletableFuture<>();
  private NativeStore store;
  private SessionControl control;
  private Screen screen;

  @BeforeEach
  void open() throws Exception {
    Map<String, String> environment = Map.of("HOME", home.toString());
    store = NativeStore.atDefault(environment);
    store.save("first", "First", List.of(NativeMessage.user("<html><b>said</b>")));
    store.save("markup", "<html><h1>Loud</h1>", List.of());
    control = LocalSessionControl.builder().environment(environment).build();
    screen =
        new Screen(Screen.onEventThread(() -> new SessionsPanel(background.viewOf(spy())).open()));
  }

  @AfterEach
  void close() {
    slowAnswer.cancel(false);
    background.close();
    control.close();
    assertThat(calledOnEventThread).isEmpty();
  }

  @Test
  void markupStaysText() throws Exception {
    screen.select("First");

    screen.awaitText("preview", "<html><b>said</b>");
    assertThat(screen.rows()).anyMatch(row -> row.startsWith("<html><h1>Loud</h1>"));
  }

  @Test
  void aRowThatArrivesAboveTheSelectionDoesNotTakeItsPlace() throws Exception {
    screen.select("First");
    screen.click("Delete…");
    store.save("newer", "Newer", List.of());
    Screen.eventually(() -> assertThat(screen.rows()).hasSize(3));

    screen.click("Delete");

    screen.awaitText("status", "Deleted.");
    assertThat(storedIds()).containsExactlyInAnyOrder("newer", "markup");
  }

  @Test
  void selectingAnotherRowWithdrawsThePlan() throws Exception {
    screen.select("First");
    screen.click("Delete…");
    Screen.eventually(() -> assertThat(screen.isEnabled("Delete")).isTrue());

    screen.select("<html>");

    assertThat(screen.isEnabled("Delete")).isFalse();
  }

  @Test
  void aFailedChangeAndABrokenStoreAreSaid() throws Exception {
    screen.select("First");
    Files.writeString(store.folder().resolve("archived"), "a file where the folder belongs");

    screen.click("Archive");
    screen.awaitText("status", "Nothing was changed.", "archived");

    Files.delete(store.folder().resolve("archived"));
    Path data = Files.createDirectories(home.resolve(".local/share/opencode"));
    Files.writeString(data.resolve("opencode.db"), "not a database ".repeat(100));
    screen.awaitText("problems", "opencode.db");
  }

  @Test
  void aSearchWaitsForAPauseMarksThePhraseAndGivesWayToTheLiveList() throws Exception {
    screen.select("First");
    screen.type("search", "SAID");
    screen.awaitText("found", "Found in 1 conversation.");
    assertThat(searchedFor).containsExactly("SAID");
    assertThat(screen.rows()).singleElement().asString().endsWith("<html><b> | [said] | </b>");
    assertThat(screen.text("preview")).as("it is still selected").startsWith("First");

    store.save("newer", "Newer", List.of());
    screen.type("search", "nowhere");
    screen.awaitText("found", "Nothing was found.");
    assertThat(screen.rows()).isEmpty();
    assertThat(screen.isEnabled("Delete…")).isFalse();

    screen.type("search", " ");
    Screen.eventually(
        () -> assertThat(screen.rows()).hasSize(3).noneMatch(row -> row.contains("[")));
    assertThat(screen.text("found")).isEmpty();
  }

  @Test
  void aSearchIsCancelledByTheNextAndItsLateAnswerIsDropped() throws Exception {
    screen.type("search", "slow");
    Screen.eventually(() -> assertThat(searchedFor).contains("slow"));
    screen.type("search", "said");
    assertThat(slowSearchInterrupted.await(30, TimeUnit.SECONDS)).isTrue();
    screen.awaitText("found", "Found in 1 conversation.");

    slowAnswer.complete(SearchPage.of(List.of(), null, List.of()));
    // Once the threads have ended, whatever they had to say is on the event queue.
    background.close();
    assertThat(screen.rows()).hasSize(1);
    assertThat(screen.text("found")).startsWith("Found");
  }

  @Test
  void aHitThatIsDeletedElsewhereGoes() throws Exception {
    screen.select("First");
    screen.type("search", "said");
    screen.awaitText("found", "Found in 1 conversation.");
    control.delete(FIRST);
    screen.awaitText("found", "Nothing was found.");
  }

  @Test
  void aHitTooOldToBeWatchedShowsWhatWasDoneToIt() throws Exception {
    Files.setLastModifiedTime(store.folder().resolve("first.jsonl"), FileTime.fromMillis(0));
    for (int i = 1; i < WATCHED; i++) {
      store.save("newer" + i, "Newer", List.of());
    }
    Screen.eventually(
        () -> assertThat(screen.rows()).hasSize(WATCHED).noneMatch(row -> row.startsWith("First")));
    screen.type("search", "said");
    screen.select("First");
    screen.click("Delete…");
    screen.click("Delete");
    screen.awaitText("found", "Nothing was found.");
  }

  @Test
  void aSearchSaysWhatItCouldNotReadAndWhyItWasRefused() throws Exception {
    Path data = Files.createDirectories(home.resolve(".local/share/opencode"));
    Files.writeString(data.resolve("opencode.db"), "not a database ".repeat(100));
    screen.type("search", "said");
    screen.awaitText("found", "Found in 1 conversation.", "may be missing", "opencode.db");

    screen.type("search", "x".repeat(SearchQuery.MAX_TEXT_LENGTH + 1));
    screen.awaitText("found", "The search failed.", "at most 1000 characters");
    assertThat(screen.rows()).isEmpty();
  }

  @Test
  void aTrashShowsItsPlanAndCanBeUndone() throws Exception {
    screen.select("First");
    screen.click("Trash…");
    screen.awaitText("plan", "store delete first", "it can be restored");
    assertThat(screen.text("plan")).doesNotContain("cannot be undone");
    assertThat(control.backups()).as("a plan writes nothing").isEmpty();

    screen.click("Trash");
    screen.awaitText("status", "Trashed. Read back:");
    assertThat(storedIds()).containsExactly("markup");

    screen.click("Undo");
    screen.awaitText("status", "Restored. Read back:");
    assertThat(storedIds()).containsExactlyInAnyOrder("first", "markup");
    assertThat(screen.isEnabled("Undo")).isFalse();
    screen.select("First");
    screen.awaitText("preview", "<html><b>said</b>");
  }

  @Test
  void aDeleteKeepsNoBackupAndOffersNoUndo() throws Exception {
    screen.select("First");
    screen.click("Delete…");
    screen.click("Delete");
    screen.awaitText("status", "Deleted.");

    assertThat(screen.isEnabled("Undo")).isFalse();
    screen.click("Backups");
    screen.awaitText("kept", "No backups.");
    assertThat(screen.toolTip("Restore")).contains("No backup is selected");
  }

  @Test
  void aTrashThatCannotKeepItsBackupDeletesNothing() throws Exception {
    screen.select("First");
    screen.click("Trash…");
    screen.awaitText("plan", "it can be restored");
    Files.createDirectories(backupFolder().getParent());
    Files.writeString(backupFolder(), "a file where the folder belongs");

    screen.click("Trash");

    screen.awaitText("status", "Nothing was changed.");
    assertThat(storedIds()).contains("first");
    assertThat(screen.isEnabled("Undo")).isFalse();
  }

  @Test
  void theChosenBackupIsShownAndRestoredButNotOverAnotherConversation() throws Exception {
    control.backup(FIRST);
    store.save("first", "Later", List.of(NativeMessage.user("something else")));
    control.backup(FIRST);
    screen.click("Backups");
    screen.awaitText("kept", "2 backups.");
    screen.select("First");
    screen.awaitText("backup", "First", "You", "<html><b>said</b>");

    screen.click("Restore");
    screen.awaitText("status", "Nothing was changed.");
    assertThat(control.transcript(FIRST).messages().get(0).text()).isEqualTo("something else");

    control.delete(FIRST);
    screen.click("Restore");
    screen.awaitText("status", "Restored.");
    assertThat(control.transcript(FIRST).messages().get(0).text()).isEqualTo("<html><b>said</b>");
  }

  @Test
  void aDiscardAsksAndLeavingThePageWithdrawsTheQuestion() throws Exception {
    Path file = Path.of(control.backup(FIRST).path());
    screen.click("Backups");
    screen.select("First");
    screen.click("Discard…");
    screen.awaitText("plan", file.toString(), "cannot be undone");
    screen.click("Conversations");
    assertThat(screen.isEnabled("Discard")).isFalse();
    assertThat(file).exists();

    screen.click("Backups");
    screen.click("Discard…");
    screen.click("Discard");

    screen.awaitText("kept", "No backups.");
    assertThat(file).doesNotExist();
    assertThat(storedIds()).contains("first");
    assertThat(screen.isEnabled("Restore")).isFalse();
  }

  @Test
  void aLongBackupIsCutAndAnUnreadableOneIsNamed() throws Exception {
    store.save(
        "first",
        "First",
        IntStream.rangeClosed(1, 51).mapToObj(n -> NativeMessage.user("turn " + n)).toList());
    control.backup(FIRST);
    Files.writeString(backupFolder().resolve("torn.zip"), "not a zip file");

    screen.click("Backups");
    screen.awaitText("kept", "1 backup.", "torn.zip");
    screen.select("First");
    screen.awaitText("backup", "turn 1", "turn 50", "Later messages are not shown.");
    assertThat(screen.text("backup")).doesNotContain("turn 51");
  }

  private Path backupFolder() {
    return home.resolve(".local/share/session-control/backups");
  }

  private List<String> storedIds() {
    return control.list(SessionQuery.builder().build()).sessions().stream()
        .map(row -> row.ref().id())
        .toList();
  }

  /** Stands for a search that notices its interrupt, and answers all the same. */
  private SearchPage answerLate() throws ExecutionException {
    try {
      return slowAnswer.get();
    } catch (InterruptedException e) {
      slowSearchInterrupted.countDown();
      return slowAnswer.join();
    }
  }

  private SessionControl spy() {
    return (SessionControl)
        Proxy.newProxyInstance(
            getClass().getClassLoader(),
            new Class<?>[] {SessionControl.class},
            (proxy, method, arguments) -> {
              if (EventQueue.isDispatchThread()) {
                calledOnEventThread.add(method.getName());
              }
              if (method.getName().equals("watch")) {
                arguments[0] = ((SessionQuery) arguments[0]).toBuilder().limit(WATCHED).build();
              }
              if (method.getName().equals("search")) {
                String text = ((SearchQuery) arguments[0]).text();
                searchedFor.add(text);
                if (text.equals("slow")) {
                  return answerLate();
                }
              }
              try {
                return method.invoke(control, arguments);
              } catch (InvocationTargetException e) {
                throw e.getCause();
              }
            });
  }
}
