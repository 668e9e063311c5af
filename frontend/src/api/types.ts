/** Names for the generated types. `make lint` writes schema.d.ts from the service's OpenAPI document. */
import type { components, paths } from "./schema";

export type Schemas = components["schemas"];
export type State = Schemas["State"];
export type Feeds = Schemas["Feeds"];
export type Viewer = Schemas["Viewer"];
export type Link = State["obs"]["link"];
export type Layout = State["deck"]["layout"];
export type Key = Layout["keys"][number];
export type Step = Key["steps"][number];
export type Behaviour = State["deck"]["offers"][number]["behaviour"];
export type Face = State["faces"]["faces"][string];
export type Finding = State["readiness"]["findings"][number];
export type Job = State["jobs"]["jobs"][number];
export type ActionInfo = Schemas["ActionInfo"];
export type Params = Step["params"];

type NameOf<Path> = Path extends `/api/actions/${infer Name}` ? Name : never;
type Json<Body> = Body extends { content: { "application/json": infer Content } } ? Content : never;
type Operation<Name extends ActionName> = paths[`/api/actions/${Name}`]["post"];

export type ActionName = NameOf<keyof paths>;
export type ParamsOf<Name extends ActionName> = Json<NonNullable<Operation<Name>["requestBody"]>>;
export type ResultOf<Name extends ActionName> = Json<Operation<Name>["responses"][keyof Operation<Name>["responses"]]>;
