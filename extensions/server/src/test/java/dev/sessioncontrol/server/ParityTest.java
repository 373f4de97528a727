package dev.sessioncontrol.server;

import static dev.sessioncontrol.server.Wire.json;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.sessioncontrol.Effect;
import dev.sessioncontrol.Reason;
import dev.sessioncontrol.SessionControlException;
import dev.sessioncontrol.SessionEntry;
import dev.sessioncontrol.SessionRow;
import dev.sessioncontrol.json.internal.JsonMap;
import dev.sessioncontrol.json.internal.JsonObject;
import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.testkit.DoorFault;
import java.io.IOException;
import java.net.SocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every method and every error gives the same answer and leaves the same state everywhere. */
class ParityTest {
  private static final String TIME = "20[0-9-]{8}T[0-9:.]+Z";
  private static final String UUID_TEXT = "[0-9a-f]{8}-[0-9a-f-]{27}";

  private static final String BACKUP_ID = "\\d{8}T\\d{9}Z-memory-\\p{XDigit}{16}";

  /** A server on a world of its own, reached by one transport. */
  private static final class Side {
    final World world;
    final SessionServer server;
    final Path home;
    SocketAddress address;
    String connection = "";
    String backup = "";

    Side(Path home) {
      this.home = home;
      this.world = new World(Map.of("HOME", home.toString()));
      this.server = SessionServer.builder(world.control).methods(world.notes()).build();
    }

    private String filled(String params) {
      return params.replace("CONNECTION", connection).replace("BACKUP", backup);
    }

    String rpc(String method, String params) throws IOException {
      String request = Wire.request(method, filled(params));
      return address == null ? Wire.stdio(server, request) : Wire.exchange(address, request);
    }

    String http(String path, String body) throws IOException {

      return Wire.exchange(address, Wire.http("POST " + path, Wire.LET_IN, filled(json(body))));
    }

    /** Remembers the names of a connection and a backup, and hides what is fresh each time. */
    String comparable(Object answer) {
      // A slow reply comes after the spaces by which the server looks for its caller.
      String text =
          answer instanceof String plain ? plain.stripLeading() : JsonValues.write(answer);
      Matcher name = Pattern.compile(UUID_TEXT).matcher(text);
      connection = name.find() ? name.group() : connection;
      Matcher id = Pattern.compile(BACKUP_ID).matcher(text);
      backup = id.find() ? id.group() : backup;
      return text.replace(JsonValues.write(home.toString()).replace("\"", ""), "HOME")
          .replaceAll(BACKUP_ID, "ID")
          .replaceAll("(size_bytes\":)\\d+", "$10")
          .replaceAll(UUID_TEXT, "NAME")
          .replaceAll(TIME, "NOW");
    }
  }

  private Side stdio;
  private Side socket;
  private Side http;
  private List<Side> sides;
  private final Set<String> called = new TreeSet<>();

  @BeforeEach
  void listen(@TempDir Path folder) throws IOException {
    stdio = new Side(folder.resolve("stdio"));
    socket = new Side(folder.resolve("socket"));
    http = new Side(folder.resolve("http"));
    sides = List.of(stdio, socket, http);
    // Without an address, this side uses stdio too.
    if (Wire.HAS_SOCKETS) {
      socket.address = Wire.listenOnSocket(socket.server, folder.resolve("s"));
    }
    http.address = Wire.listenOnHttp(http.server);
  }

  @AfterEach
  void close() {
    for (Side side : sides) {
      side.server.close();
      side.world.close();
    }
  }

  /** Calls on all three, compares them, and returns the one answer with single quotes. */
  private String everywhere(
      String method, String params, String path, String body, int status, int code)
      throws IOException {
    called.add(method);
    String reply = stdio.comparable(stdio.rpc(method, params));
    assertThat(socket.comparable(socket.rpc(method, params))).isEqualTo(reply).endsWith("}\n");

    JsonObject error = Wire.parse(reply).optionalObject("error").orElse(null);
    Object expected =
        error == null
            ? Wire.parse(reply).value("result").orElseThrow()
            : JsonMap.of("error", error.text("message")).with("data", error.value("data"));
    String response = http.http(path, body);
    assertThat(http.comparable(Wire.body(response))).isEqualTo(JsonValues.write(expected) + "\n");
    assertThat(Wire.status(response)).as(response).isEqualTo(status);
    assertThat(error == null ? 0 : error.integer("code")).isEqualTo(code);

    assertThat(sides)
        .extracting(side -> side.world.state().replaceAll(TIME, "NOW"))
        .containsOnly(state());
    return JsonValues.write(expected).replace('"', '\'');
  }

  private String call(String shortName, String params, int status, int code) throws IOException {
    String method = "harness.v1." + shortName;
    return everywhere(method, params, "/" + method.replace('.', '/'), params, status, code);
  }

  private String call(String shortName, String params) throws IOException {
    return call(shortName, params, 200, 0);
  }

  private String state() {
    return stdio.world.state().replaceAll(TIME, "NOW");
  }

  private static String on(String session, String more) {
    return "{'harness':'memory','session':'" + session + "'" + more + "}";
  }

  private static String batch(String verb, String more, String... sessions) {
    String items = Stream.of(sessions).map(id -> on(id, "")).collect(joining(","));
    return "{'verb':'" + verb + "','mutations':[" + items + "]" + more + "}";
  }

  @Test
  void everyMethod() throws IOException {
    List<String> served = Wire.parse(json(call("capabilities", "null"))).texts("methods");
    assertThat(call("harnesses", "[]")).contains("'harness':'hermes'", "'harness':'memory'");
    assertThat(call("doors", "{'harness':'hermes'}")).contains("'/reset'", "'NO_DOOR'");
    assertThat(call("sessions.discover", "{'search':'É B','limit':1}"))
        .contains("'id':'b'", "next_cursor")
        .doesNotContain("busy");
    assertThat(call("sessions.search", "{'text':'É B','tools':true,'limit':1}"))
        .contains("'id':'b'", "[{'kind':'title','snippet':'é b','start':0,'end':3}]", "next_cursor")
        .doesNotContain("busy");
    assertThat(call("sessions.usage", "{'harnesses':['memory'],'by':'harness','limit':1}"))
        .startsWith("{'groups':[{'key':'memory','conversations':5");
    assertThat(call("sessions.find", on("a", ""))).contains("'found':true", "'title':'é a'");
    assertThat(call("sessions.find", on("nobody", ""))).isEqualTo("{'found':false}");
    assertThat(call("sessions.transcript", on("a", ",'cursor':'c','limit':3")))
        .contains("[memory a, c, 3]");
    assertThat(call("sessions.entries", on("a", ",'limit':3"))).isEqualTo("{'entries':[]}");
    assertThat(call("sessions.resume_command", on("a", ""))).contains("/bin/agent");

    String plan = call("sessions.plan", on("a", ",'verb':'archive'"));
    assertThat(call("sessions.archive", on("a", ",'expecting':" + plan)))
        .contains("'archived':true", "'affected':['child']");
    assertThat(call("sessions.unarchive", on("old", ""))).contains("'changed':true");
    assertThat(call("sessions.rename", on("b", ",'title':'日本'"))).contains("'title':'日本'");
    assertThat(call("sessions.reset", on("b", ""))).contains("'verb':'reset'");
    assertThat(call("sessions.new", "{'harness':'memory','title':'fresh'}")).contains("fresh");
    assertThat(call("sessions.delete", on("busy", ",'when_busy':'stop'")))
        .contains("'deleted':true");

    assertThat(call("sessions.plan_all", batch("delete", "", "source", "fork")))
        .doesNotContain("'blockers':['");
    assertThat(call("sessions.mutate_all", batch("delete", "", "source", "nobody", "fork")))
        .contains("'index':0,'outcome'", "'index':1,'error'", "'index':2,'outcome'", "'done':true");
    assertThat(
            call(
                "sessions.mutate_all",
                batch("delete", ",'stepwise':true,'call':'c'", "a", "old", "b")))
        .contains("'index':0", "'done':false");
    assertThat(call("sessions.mutate_next", "{'call':'c'}")).contains("'index':1");
    assertThat(call("cancel", "{'call':'c'}")).isEqualTo("{'cancelled':true}");

    copyInEveryWay();

    assertThat(call("runtimes.resume", "{'harness':'hermes','runtime_id':'h'}"))
        .isEqualTo("{'connection':'NAME','handle':{'harness':'hermes','runtime_id':'h'}}");
    assertThat(call("runtimes.send", "{'connection':'CONNECTION','text':'hi'}"))
        .contains("heard hi");
    assertThat(call("sessions.reset", "{'harness':'hermes','connection':'CONNECTION'}"))
        .contains("'session':'h'", "'door':'LIVE'");
    assertThat(call("runtimes.close", "{'connection':'CONNECTION'}")).isEqualTo("{'closed':true}");

    String root = stdio.home.getRoot().toString().replace('\\', '/');
    assertThat(call("runtimes.start", "{'harness':'hermes','cwd':'" + root + "'}"))
        .matches(".'connection':'NAME','handle':.'harness':'hermes','runtime_id':'memory-\\d+'..");
    assertThat(call("runtimes.send", "{'connection':'CONNECTION','text':'hi'}"))
        .isEqualTo("{'text':'hi'}");

    assertThat(
            everywhere(
                "notes.add",
                "{'id':'a/b+ é','lines':7,'body':{'x':[1.50,null]}}",
                "/notes/a%2Fb+%20%C3%A9?lines=7",
                "{'body':{'x':[1.50,null]}}",
                200,
                0))
        .isEqualTo("['a/b+ é',7,{'x':[1.50,null]}]");
    assertThat(everywhere("notes.sweep", "null", "/notes/dead", "", 200, 0)).isEqualTo("true");

    assertThat(called).containsExactlyElementsOf(served);
    assertThat(state())
        .contains("日本", "fresh", "[connected, hi, closed, a/b+ é, swept]")
        .doesNotContain("busy", "source", "child", "old");
  }

  private void copyInEveryWay() throws IOException {
    for (String text : List.of("first", "second")) {
      SessionEntry prompt = SessionEntry.builder(SessionEntry.Kind.USER, text).build();
      sides.forEach(side -> side.world.harness.addEntry(World.ref("b"), prompt));
    }
    assertThat(call("sessions.fork", on("b", ",'up_to':1,'title':'cut'")))
        .contains("'verb':'fork'", "'title':'cut'");
    assertThat(call("sessions.backup", on("b", "")))
        .startsWith("{'changed':true,'backup':{'id':'ID','path':'HOME");
    assertThat(call("sessions.backup", on("b", ",'if_changed':true")))
        .isEqualTo("{'changed':false}");
    assertThat(call("sessions.discard", "{'backup':'BACKUP'}")).isEqualTo("{'discarded':true}");
    assertThat(call("sessions.backups", "{}")).isEqualTo("{'backups':[],'problems':[]}");
    assertThat(call("sessions.delete", on("b", ",'keep_backup':true")))
        .contains("'deleted':true", "'backup':{'id':'ID'");
    assertThat(call("sessions.entries", "{'backup':'BACKUP'}")).contains("first", "second");
    assertThat(call("sessions.restore", on("b", ",'backup':'BACKUP'")))
        .contains("'changed':true", "'title':'日本'");
  }

  @Test
  void aSearchCoversToolsOnRequestAndUsageIsByProjectByDefault() throws IOException {
    SessionEntry result = SessionEntry.builder(SessionEntry.Kind.TOOL_RESULT, "flaky").build();
    for (Side side : sides) {
      side.world.harness.add(SessionRow.builder(World.ref("c"), Instant.EPOCH).cwd("/p").build());
      side.world.harness.addEntry(World.ref("c"), result);
    }

    assertThat(call("sessions.search", "{'text':'flaky'}")).isEqualTo("{'hits':[],'problems':[]}");
    assertThat(
            everywhere(
                "harness.v1.sessions.search",
                "{'text':'flaky','tools':true}",
                "/harness/v1/sessions/search?text=flaky&tools=true",
                "",
                200,
                0))
        .contains("'kind':'tool_result'");
    assertThat(call("sessions.usage", "{}")).contains("{'key':'/p','conversations':1");
  }

  @Test
  void aBadPhraseOrGroupingIsRefusedByName() throws IOException {
    assertThat(call("sessions.search", "{}", 400, -32602)).contains("text is missing");
    assertThat(call("sessions.search", "{'text':' '}", 400, -32602)).contains("text is empty");
    assertThat(call("sessions.search", "{'text':'" + "x".repeat(1001) + "'}", 400, -32602))
        .contains("text must have at most 1000");
    assertThat(call("sessions.usage", "{'by':'week'}", 400, -32602)).contains("by must be one of");
  }

  @Test
  void aBackupGoesByItsIdAndNeverByAPath() throws IOException {
    for (Side side : sides) {
      Files.createDirectories(side.home.resolve(".local/share/session-control/backups"));
      Files.createFile(side.home.resolve(".local/share/session-control/mine.zip"));
    }

    call("sessions.discard", "{'backup':'../mine'}", 404, -32004);
    call("sessions.entries", "{'backup':'../mine'}", 404, -32004);
    call("sessions.restore", on("a", ",'backup':'../mine'"), 400, -32602);
    call("sessions.backup", on("a", ",'path':'mine.zip'"), 400, -32602);
    call("sessions.entries", on("a", ",'backup':'absent'"), 400, -32602);
    call("sessions.discard", "{'backup':'absent'}", 404, -32004);

    assertThat(sides)
        .allSatisfy(
            side ->
                assertThat(side.home.resolve(".local/share/session-control/mine.zip")).exists());
  }

  @Test
  void aCopyCanBeCancelledAndTakesItsParamsFromAUrlToo() throws IOException {
    call("cancel", "{'call':'early'}");
    assertThat(call("sessions.backup", on("a", ",'call':'early'"), 502, -32000))
        .contains("CANCELLED");
    assertThat(call("sessions.backups", "{}")).contains("'backups':[]");

    String path = "/harness/v1/sessions/";
    assertThat(http.http(path + "backup?if_changed=true", on("a", ""))).contains(" 200 ");
    assertThat(http.http(path + "delete?keep_backup=true", on("b", ""))).contains("size_bytes");
    assertThat(http.http(path + "fork?up_to=1", on("a", ""))).contains("nothing to fork");
  }

  @Test
  void theErrorsOfTheLibrary() throws IOException {
    String untouched = state();

    assertThat(call("sessions.archive", "{'harness':'nobody','session':'a'}", 501, -32020))
        .contains("UNKNOWN_HARNESS");
    assertThat(call("sessions.archive", "{'harness':'memory'}", 400, -32602)).contains("session");
    assertThat(call("sessions.archive", on("nobody", ""), 404, -32004)).contains("NOT_FOUND");
    assertThat(call("sessions.archive", on("busy", ""), 409, -32009)).contains("IN_USE");
    assertThat(call("sessions.delete", on("source", ""), 409, -32009))
        .contains("'blockers':['fork']");
    String plan = call("sessions.plan", on("a", ",'verb':'delete'"));
    assertThat(call("sessions.delete", on("b", ",'expecting':" + plan), 409, -32009))
        .contains("STALE");
    assertThat(call("sessions.reset", "{'harness':'hermes','connection':'x'}", 400, -32602))
        .contains("runtimes.resume");
    assertThat(call("sessions.mutate_next", "{'call':'x'}", 502, -32000)).contains("CANCELLED");
    assertThat(call("cancel", "{'call':'early'}")).isEqualTo("{'cancelled':false}");
    assertThat(call("sessions.delete", on("a", ",'call':'early'"), 502, -32000))
        .contains("CANCELLED");
    sides.forEach(side -> side.world.harness.misbehave(DoorFault.CLAIMS_SUCCESS));
    assertThat(call("sessions.delete", on("a", ""), 502, -32000))
        .contains("'reason':'NOT_VERIFIED','effect':'NONE'", "'ran':'in-memory delete a'");

    assertThat(state()).isEqualTo(untouched);
  }

  @ParameterizedTest
  @EnumSource(Reason.class)
  void everyReasonHasItsStatusAndItsCode(Reason reason) throws IOException {
    List<Integer> expected =
        switch (reason) {
          case UNKNOWN_HARNESS, NO_DOOR, NO_ADAPTER, NOT_INSTALLED, TOO_OLD -> List.of(501, -32020);
          case BAD_ARGUMENT -> List.of(400, -32602);
          case NOT_FOUND -> List.of(404, -32004);
          case IN_USE, BLOCKED, STALE -> List.of(409, -32009);
          default -> List.of(502, -32000);
        };
    RuntimeException error =
        SessionControlException.builder(reason, "No.").effect(Effect.PARTIAL).build();
    sides.forEach(side -> side.world.failure = error);

    assertThat(call("sessions.archive", on("a", ""), expected.get(0), expected.get(1)))
        .contains("{'error':'No.'", "'reason':'" + reason + "','effect':'PARTIAL'");
  }

  @Test
  void aBugIsAnUnknownEffectAndGivesNothingAway() throws IOException {
    sides.forEach(side -> side.world.failure = new IllegalStateException("secret"));

    assertThat(call("sessions.archive", on("a", ""), 500, -32603))
        .contains("'effect':'UNKNOWN'")
        .doesNotContain("secret");
  }

  @Test
  void theErrorsOfAnAddedMethod() throws IOException {
    assertThat(everywhere("notes.add", "{'id':'vetoed'}", "/notes/vetoed", "", 403, -32003))
        .isEqualTo("{'error':'vetoed by policy'}");
    assertThat(
            everywhere("notes.add", "{'id':'a','lines':'x'}", "/notes/a?lines=x", "", 400, -32602))
        .isEqualTo("{'error':'params do not decode: lines must be an integer'}");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'serach':'a'}",
        "{'search':7}",
        "{'harnesses':'memory'}",
        "{'harnesses':[null]}",
        "{'state':'gone'}",
        "{'limit':'5'}",
        "{'limit':1.5}",
        "{'limit':4294967297}",
        "{'cwd':''}",
        "{'under':'relative'}",
        "{'updated_before':'yesterday'}",
        "{'include_child_sessions':1}",
        "['memory']",
        "7"
      })
  void aBadFilterIsNeverAListOfEverything(String params) throws IOException {
    assertThat(call("sessions.discover", params, 400, -32602))
        .startsWith("{'error':'params do not decode: ");
  }

  @Test
  void aKeyThatIsNotKnownStopsAMutation() throws IOException {
    String untouched = state();

    assertThat(call("sessions.delete", on("a", ",'dry_run':true"), 400, -32602))
        .contains("dry_run");
    assertThat(call("sessions.delete", on("a", ",'program':'/bin/sh'"), 400, -32602))
        .contains("program");
    call(
        "sessions.mutate_all",
        "{'verb':'delete','mutations':[" + on("a", ",'x':1") + "]}",
        400,
        -32602);
    call("runtimes.resume", "{'harness':'hermes','runtime_id':'h','launch':{}}", 400, -32602);
    assertThat(call("runtimes.start", "{'harness':'hermes'}", 400, -32602))
        .contains("cwd is missing");
    assertThat(call("runtimes.start", "{'harness':'hermes','cwd':'.'}", 400, -32602))
        .contains("absolute");

    assertThat(state()).isEqualTo(untouched);
  }

  @Test
  void anUnknownMethodAndTextThatIsNotJson() throws IOException {
    for (Side side : List.of(stdio, socket)) {
      assertThat(side.rpc("nothing", "{}")).contains("-32601", "TOO_OLD");
      assertThat(side.rpc("notes.sweep", "{")).contains("-32700", "it is not JSON");
      assertThat(side.rpc("notes.sweep", "[".repeat(99))).contains("-32700", "64 deep");
    }
    assertThat(http.http("/nothing", "{}")).contains(" 404 ", "TOO_OLD");
    assertThat(http.http("/notes/dead", "{")).contains(" 400 ", "it is not JSON");
    assertThat(http.http("/notes/dead", "[".repeat(99))).contains(" 400 ", "64 deep");
    assertThat(sides).allSatisfy(side -> assertThat(side.world.log).isEmpty());
  }
}
