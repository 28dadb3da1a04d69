AWSTemplateFormatVersion: "2010-09-09"
Description: A second address for pagepith's API, which takes JSON Web Tokens. A route can have only one authorizer.

Parameters:
  ServiceName: {Type: String}
  FunctionArn: {Type: String}
  AccessLogsArn: {Type: String}
  AlarmTopic: {Type: String}
  RequestsPerSecond: {Type: Number}
  Issuer: {Type: String}
  Audience: {Type: String}
  ExtractScope: {Type: String}
  ManageScope: {Type: String}

Resources:
  TokenApi:
    Type: AWS::ApiGatewayV2::Api
    Properties: {Name: !Sub "${ServiceName}-jwt", ProtocolType: HTTP}

  TokenStage:
    Type: AWS::ApiGatewayV2::Stage
    Properties:
      ApiId: !Ref TokenApi
      StageName: $default
      AutoDeploy: true
      DefaultRouteSettings:
        ThrottlingRateLimit: !Ref RequestsPerSecond
        ThrottlingBurstLimit: !Ref RequestsPerSecond
      AccessLogSettings:
        DestinationArn: !Ref AccessLogsArn
        Format: '{"request_id":"$context.requestId","route":"$context.routeKey","status":"$context.status","caller":"$context.authorizer.claims.sub","ms":"$context.responseLatency"}'

  Authorizer:
    Type: AWS::ApiGatewayV2::Authorizer
    Properties:
      ApiId: !Ref TokenApi
      Name: !Ref ServiceName
      AuthorizerType: JWT
      IdentitySource: [$request.header.Authorization]
      JwtConfiguration: {Issuer: !Ref Issuer, Audience: !Split [",", !Ref Audience]}

  Integration:
    Type: AWS::ApiGatewayV2::Integration
    Properties:
      ApiId: !Ref TokenApi
      IntegrationType: AWS_PROXY
      IntegrationUri: !Ref FunctionArn
      PayloadFormatVersion: "2.0"

  InvokePermission:
    Type: AWS::Lambda::Permission
    Properties:
      Action: lambda:InvokeFunction
      FunctionName: !Ref FunctionArn
      Principal: apigateway.amazonaws.com
      SourceArn: !Sub arn:${AWS::Partition}:execute-api:${AWS::Region}:${AWS::AccountId}:${TokenApi}/*

  TokenApiErrorsAlarm:
    Type: AWS::CloudWatch::Alarm
    Properties:
      AlarmDescription: The API's address for tokens is answering with server errors.
      AlarmActions: [!Ref AlarmTopic]
      TreatMissingData: notBreaching
      ComparisonOperator: GreaterThanThreshold
      Threshold: 4
      EvaluationPeriods: 1
      Namespace: AWS/ApiGateway
      MetricName: 5xx
      Dimensions: [{Name: ApiId, Value: !Ref TokenApi}]
      Statistic: Sum
      Period: 300

  # A token needs one of a route's scopes. A route without scopes would also take ID tokens.

  ExtractRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: POST /extract
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ExtractScope, !Ref ManageScope]

  UploadRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: POST /pages
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ExtractScope, !Ref ManageScope]

  ResultRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: GET /results/{id}
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ExtractScope, !Ref ManageScope]

  HealthRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: GET /health
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ExtractScope, !Ref ManageScope]

  ResultsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: GET /results
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ManageScope]

  DeleteRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: DELETE /results/{id}
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ManageScope]

  CorrectRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: POST /corrections
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ManageScope]

  CorrectionsRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: GET /corrections
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ManageScope]

  WithdrawRoute:
    Type: AWS::ApiGatewayV2::Route
    Properties:
      ApiId: !Ref TokenApi
      RouteKey: DELETE /corrections/{id}
      Target: !Sub integrations/${Integration}
      AuthorizationType: JWT
      AuthorizerId: !Ref Authorizer
      AuthorizationScopes: [!Ref ManageScope]

Outputs:
  Url: {Value: !GetAtt TokenApi.ApiEndpoint}
