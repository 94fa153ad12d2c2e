//! Adds each route and its description together, so that the OpenAPI document cannot drift from the server.

use axum::{
    Json, Router,
    handler::Handler,
    http::Method,
    routing::{MethodFilter, on},
};
use schemars::{JsonSchema, Schema, SchemaGenerator, generate::SchemaSettings};
use serde_json::{Map, Value, json};
use spellwright_kit::Refusal;

use crate::{app::App, problem::Answer};

/// The last is whether only a request with a body can fail so.
const FAILURES: [(&str, &str, bool); 11] = [
    ("400", "The request cannot be read.", false),
    ("401", "There is no token, or it is no longer good.", false),
    ("403", "It is not yours to do, or the Host or Origin is not this table's.", false),
    ("404", "There is no such character.", false),
    ("409", "Things have moved on since `version`. The message says how.", true),
    ("413", "The body is past the limit on size.", true),
    ("415", "The body is not marked as JSON.", true),
    ("422", "The input is wrong, past a limit or against the rules.", false),
    ("429", "There are too many requests. Try again after `Retry-After` seconds.", false),
    ("500", "Spellwright hit a bug. The server carries on.", false),
    ("507", "The campaign file could not be read or written. Nothing was changed.", false),
];

type Describe = fn(&mut SchemaGenerator) -> Schema;

pub(super) struct Operation {
    method: Method,
    path: &'static str,
    about: Value,
    body: Option<Describe>,
    query: Option<Describe>,
}

impl Operation {
    /// Makes operations of one method, from a path, an id and a summary.
    pub(super) fn at(method: Method) -> impl Fn(&'static str, &str, &str) -> Operation {
        move |path, id, summary| {
            let about = json!({ "operationId": id, "summary": summary });
            Operation { method: method.clone(), path, about, body: None, query: None }
        }
    }

    /// It needs no token.
    pub(super) fn open(mut self) -> Operation {
        self.about["security"] = json!([]);
        self
    }

    pub(super) fn body<T: JsonSchema>(self) -> Operation {
        Operation { body: Some(SchemaGenerator::subschema_for::<T>), ..self }
    }

    pub(super) fn query<T: JsonSchema>(self) -> Operation {
        Operation { query: Some(T::json_schema), ..self }
    }
}

/// A handler's reply, read off its signature whatever its arguments.
pub(super) trait Replies<Arguments> {
    type Reply: JsonSchema;
}

macro_rules! replies {
    ($($argument:ident)+) => {
        impl<F, Work, Reply: JsonSchema, $($argument),+> Replies<($($argument,)+)> for F
        where
            F: Fn($($argument),+) -> Work,
            Work: Future<Output = Answer<Json<Reply>>>,
        {
            type Reply = Reply;
        }
    };
}
replies!(A B);
replies!(A B C);
replies!(A B C D);

pub(super) struct Api {
    router: Router<App>,
    paths: Value,
    requests: SchemaGenerator,
    replies: SchemaGenerator,
}

fn content(schema: Schema) -> Value {
    json!({ "application/json": { "schema": schema } })
}

/// A query cannot hold a null, so an optional parameter is simply left out.
fn query_parameter((name, schema): (&String, &Value)) -> Value {
    let mut schema = schema.pointer("/anyOf/0").unwrap_or(schema).clone();
    if let Some(kind) = schema.pointer("/type/0").cloned() {
        schema["type"] = kind;
    }
    if let Some(keywords) = schema.as_object_mut() {
        keywords.retain(|_, value| !value.is_null());
    }
    json!({ "name": name, "in": "query", "schema": schema })
}

impl Api {
    pub(super) fn new() -> Api {
        let settings =
            SchemaSettings::draft2020_12().with(|settings| settings.definitions_path = "/components/schemas".into());
        let (requests, replies) = (settings.clone().for_deserialize().into(), settings.for_serialize().into());
        Api { router: Router::new(), paths: json!({}), requests, replies }
    }

    pub(super) fn add<H: Handler<T, App> + Replies<Arguments>, T: 'static, Arguments>(
        &mut self,
        operation: Operation,
        handler: H,
    ) {
        let Operation { method, path, mut about, body, query } = operation;
        let id =
            json!({ "name": "id", "in": "path", "required": true, "schema": { "type": "integer", "format": "int64" } });
        let query = query.map(|describe| describe(&mut self.requests));
        let fields = query.iter().filter_map(|schema| schema.get("properties")?.as_object()).flatten();
        about["parameters"] =
            path.contains("{id}").then_some(id).into_iter().chain(fields.map(query_parameter)).collect();
        if let Some(describe) = body {
            about["requestBody"] = json!({ "required": true, "content": content(describe(&mut self.requests)) });
        }
        let reply = content(self.replies.subschema_for::<H::Reply>());
        about["responses"]["200"] = json!({ "description": "Done.", "content": reply });
        for (status, ..) in FAILURES.into_iter().filter(|(.., needs_body)| body.is_some() || !needs_body) {
            about["responses"][status] = json!({ "$ref": format!("#/components/responses/{status}") });
        }
        self.paths[path][method.as_str().to_lowercase()] = about;
        let filter = MethodFilter::try_from(method).expect("the API uses the usual methods");
        self.router = std::mem::take(&mut self.router).route(path, on(filter, handler));
    }

    pub(super) fn finish(mut self) -> (Router<App>, Value) {
        let refusal = content(self.replies.subschema_for::<Refusal>());
        let failure =
            |(status, why, _): (&str, &str, bool)| (status.into(), json!({ "description": why, "content": refusal }));
        let mut schemas = self.requests.take_definitions(true);
        schemas.extend(self.replies.take_definitions(true));
        let document = json!({
            "openapi": "3.1.0",
            "info": {
                "title": "Spellwright",
                "version": env!("CARGO_PKG_VERSION"),
                "description": "Play at a Spellwright table, and ask for exact odds.",
            },
            "security": [{ "token": [] }],
            "paths": self.paths,
            "components": {
                "securitySchemes": {
                    "token": { "type": "http", "scheme": "bearer", "description": "The last part of the GM's link, or a seat's token." },
                },
                "responses": Map::from_iter(FAILURES.map(failure)),
                "schemas": schemas,
            },
        });
        (self.router, document)
    }
}
