package dev.sessioncontrol.server.internal;

import dev.sessioncontrol.json.internal.JsonValues;
import dev.sessioncontrol.json.internal.RequestJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import org.apache.hc.core5.http.ClassicHttpRequest;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.ContentType;
import org.apache.hc.core5.http.HttpEntity;
import org.apache.hc.core5.http.HttpException;
import org.apache.hc.core5.http.config.Http1Config;
import org.apache.hc.core5.http.impl.io.DefaultBHttpServerConnection;
import org.apache.hc.core5.http.impl.io.HttpService;
import org.apache.hc.core5.http.impl.io.SocketHolder;
import org.apache.hc.core5.http.io.HttpServerRequestHandler;
import org.apache.hc.core5.http.io.entity.ByteArrayEntity;
import org.apache.hc.core5.http.message.BasicClassicHttpResponse;
import org.apache.hc.core5.http.protocol.DefaultHttpProcessor;
import org.apache.hc.core5.http.protocol.HttpCoreContext;
import org.apache.hc.core5.http.protocol.ResponseContent;
import org.jspecify.annotations.Nullable;

/** The method table over HTTP/1.1, which HttpCore's {@link HttpService} speaks. */
public final class HttpTransport extends Acceptor.Transport {
  private static final Http1Config HEAD_LIMITS =
      Http1Config.custom().setMaxLineLength(16 * 1024).setMaxHeaderCount(100).build();

  private final MethodTable table;
  private final HttpGate gate;

  public HttpTransport(MethodTable table, HttpGate gate) {
    this.table = table;
    this.gate = gate;
  }

  @Override
  void serve(Peer peer, Acceptor.Admission admission) throws IOException {
    HeadMeter input = new HeadMeter(peer.channel().socket().getInputStream());
    HttpService service =
        new HttpService(
            new DefaultHttpProcessor(ResponseContent.INSTANCE),
            (request, reply, context) ->
                reply.submitResponse(answer(peer, admission, input, request, reply))) {
          @Override
          protected void handleException(HttpException malformed, ClassicHttpResponse response) {
            Failure failure = unreadable(peer);
            peer.replyBegins();
            fill(response, failure.status(), failure.forHttp());
          }
        };
    try {
      service.handleRequest(connection(peer, input), HttpCoreContext.create());
    } catch (HttpException e) {
      throw new IOException(e);
    }
  }

  private ClassicHttpResponse answer(
      Peer peer,
      Acceptor.Admission admission,
      HeadMeter input,
      ClassicHttpRequest request,
      HttpServerRequestHandler.ResponseTrigger reply)
      throws IOException, HttpException {
    HttpEntity entity = request.getEntity();
    // Otherwise the service would read all of a refused body before it let the refusal out.
    request.setEntity(null);
    try {
      RoutedRequest call;
      byte[] body;
      try {
        gate.check(request);
        admission.grant();
        call = RoutedRequest.route(table, request.getMethod(), request.getPath());
        if (entity != null && entity.getContentLength() > RequestJson.MAX_BYTES) {
          throw Failure.tooLarge();
        }
        if (request.containsHeader("Expect")) {
          reply.sendInformation(new BasicClassicHttpResponse(100));
        }
        body = entity == null ? new byte[0] : read(peer, input, entity);
      } finally {
        peer.requestEnded();
      }
      return response(peer, 200, call.run(body, peer.share()));
    } catch (Failure failure) {
      return response(peer, failure);
    } catch (Error e) {
      return response(peer, Failure.of(e));
    }
  }

  private static byte[] read(Peer peer, HeadMeter input, HttpEntity entity) throws Failure {
    ByteArrayOutputStream body = new ByteArrayOutputStream();
    byte[] piece = new byte[16 * 1024];
    try {
      InputStream content = entity.getContent();
      while (true) {
        input.handedOn();
        int count = content.read(piece);
        if (count < 0) {
          return body.toByteArray();
        }
        if (body.size() + count > RequestJson.MAX_BYTES) {
          throw Failure.tooLarge();
        }
        peer.makeRoomFor(body.size() + count);
        body.write(piece, 0, count);
      }
    } catch (IOException e) {
      throw unreadable(peer);
    }
  }

  private static Failure unreadable(Peer peer) {
    try {
      peer.requestEnded();
    } catch (Failure cutOff) {
      return cutOff;
    }
    return Failure.invalid(
        400,
        "The request is not whole HTTP/1.1 with at most 100 headers of 16 KiB each and 64 KiB in"
            + " all.");
  }

  private static ClassicHttpResponse response(Peer peer, Failure failure) {
    return response(peer, failure.status(), failure.forHttp());
  }

  private static ClassicHttpResponse response(Peer peer, int status, @Nullable Object body) {
    ClassicHttpResponse response = new BasicClassicHttpResponse(status);
    fill(response, status, body);
    peer.replyBegins();
    return response;
  }

  private static void fill(ClassicHttpResponse response, int status, @Nullable Object body) {
    response.setCode(status);
    response.setHeader("Connection", "close");
    response.setHeader("Cache-Control", "no-store");
    if (status == 401) {
      response.setHeader("WWW-Authenticate", "Bearer");
    }
    response.setEntity(new ByteArrayEntity(JsonValues.frame(body), ContentType.APPLICATION_JSON));
  }

  private static DefaultBHttpServerConnection connection(Peer peer, HeadMeter input)
      throws IOException {
    DefaultBHttpServerConnection connection =
        new DefaultBHttpServerConnection("http", HEAD_LIMITS) {
          @Override
          public void bind(Socket socket) throws IOException {
            bind(
                new SocketHolder(socket) {
                  @Override
                  protected InputStream getInputStream(Socket own) {
                    return input;
                  }
                });
          }

          /** The peer closes the socket, once the reply is safe. */
          @Override
          public void close() throws IOException {
            flush();
          }
        };
    peer.channel().socket().setTcpNoDelay(true);
    connection.bind(peer.channel().socket());
    return connection;
  }
}
